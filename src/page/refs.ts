import { BrowserError } from '../errors.js';

const MAX_REFS = 100_000;

/** A frame's document, and the page that it is in. */
export interface DocumentAddress {
  pageId: string;
  frameId: string;
  documentId: string;
}

export interface ElementAddress extends DocumentAddress {
  id: number;
}

const keyOf = ({ documentId, id }: ElementAddress): string => `${documentId} ${id}`;

/** Numbers elements as they are first shown, across frames and tabs. A number is never used again. */
export class Refs {
  private readonly byRef = new Map<string, ElementAddress>();
  private readonly byElement = new Map<string, string>();

  /** `count` is how many refs have been given out. */
  constructor(public count = 0) {}

  of(element: ElementAddress): string {
    const known = this.byElement.get(keyOf(element));
    if (known) return known;
    const ref = `e${++this.count}`;
    this.byRef.set(ref, element);
    this.byElement.set(keyOf(element), ref);
    if (this.byRef.size > MAX_REFS) this.drop(this.byRef.keys().next().value as string);
    return ref;
  }

  find(ref: string): ElementAddress {
    const element = this.byRef.get(ref);
    if (element) return element;
    if (Number(ref.slice(1)) <= this.count) throw staleRef(ref, 'it is from a page that is no longer open');
    throw new BrowserError('STALE_REF', `Unknown ref ${ref}. Take a snapshot and use a ref from it.`);
  }

  forget(pageId: string, frameId?: string): void {
    for (const [ref, element] of this.byRef) {
      if (element.pageId === pageId && (frameId === undefined || element.frameId === frameId)) this.drop(ref);
    }
  }

  private drop(ref: string): void {
    this.byElement.delete(keyOf(this.byRef.get(ref) as ElementAddress));
    this.byRef.delete(ref);
  }
}

export function staleRef(ref: string, why: string): BrowserError {
  return new BrowserError(
    'STALE_REF',
    `The ref ${ref} is stale: ${why}. Use the refs of the latest result, or take a new snapshot.`,
  );
}
