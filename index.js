// The bridge is a plugin, compiled after the host, so the library's two halves are joined here.
export * from '@praisonai/browser-bridge';
export * from './dist/index.js';
