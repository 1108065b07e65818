/** Marks text as coming from a page, in a way that the page cannot undo. */
export function asPageData(text: string): string {
  return `<page>\n${text.replace(/<(?=\s*\/?\s*page\b)/gi, '‹')}\n</page>`;
}
