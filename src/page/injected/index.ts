export const PAGE_SCRIPT_GLOBAL = '__praisonai';
export type PageScript = Record<string, (...args: never[]) => unknown>;
