export * from '@praisonai/browser-bridge';
export * from './dist/index.js';
