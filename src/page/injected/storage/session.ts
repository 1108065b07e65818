import type { StoredItem } from '../../storage-state.js';

export function sessionItems(): StoredItem[] {
  return Object.entries(sessionStorage).map(([name, value]) => ({ name, value }));
}

export function putSessionItems(items: StoredItem[]): void {
  for (const { name, value } of items) sessionStorage.setItem(name, value);
}
