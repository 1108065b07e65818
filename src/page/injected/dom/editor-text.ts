// The text of a `contenteditable`. `innerText` doubles the breaks around paragraphs and empty lines, and applies CSS case.
import { childrenOf, forEachPart } from './tree.js';

/** Room for this many lines that holds nothing stands for lines that are not drawn. */
const GAP_LINES = 6;

export function editorText(editor: Element): string {
  const lines: string[] = [];
  let line: string | undefined;
  const endLine = (): void => {
    if (line !== undefined) lines.push(line.replace(/ +$/, (spaces) => (isCollapsed ? '' : spaces)));
    line = undefined;
  };
  let isCollapsed = false;
  const visit = (element: Element, { whiteSpaceCollapse }: CSSStyleDeclaration): void =>
    forEachPart(element, (part) => {
      if (typeof part === 'string') {
        isCollapsed = whiteSpaceCollapse === 'collapse';
        const spaced = isCollapsed ? part.replace(/[ \t\r\n]+/g, ' ') : part;
        const text = isCollapsed && (!line || line.endsWith(' ')) ? spaced.replace(/^ /, '') : spaced;
        if (text) line = (line ?? '') + text;
        return;
      }
      const style = getComputedStyle(part);
      if (style.display === 'none' || style.visibility !== 'visible') return;
      const isBlock = !/^(inline|contents|ruby|table-cell)/.test(style.display);
      if (part.localName === 'br') line ??= '';
      if (isBlock || part.localName === 'br') endLine();
      if (style.display === 'table-cell' && line !== undefined) line += '\t';
      visit(part, style);
      if (isBlock) endLine();
    });
  visit(editor, getComputedStyle(editor));
  endLine();
  // Browsers keep a run of typed spaces apart with no-break spaces.
  return lines.join('\n').replaceAll('\xa0', ' ').replace(/\n+$/, '');
}

/** Whether an editor leaves padding or spacers where the lines that are out of view would be. */
export function drawsOnlySomeLines(editor: Element): boolean {
  const { paddingTop, paddingBottom, fontSize } = getComputedStyle(editor);
  const gap = Number.parseFloat(fontSize) * 1.5 * GAP_LINES;
  const isSpacer = (child: Element): boolean =>
    !child.hasChildNodes() && child.localName === 'div' && child.clientHeight > gap;
  const isPadded = [paddingTop, paddingBottom].some((padding) => Number.parseFloat(padding) > gap);
  // Padding below a short text is only room to click in.
  return (isPadded && editor.childElementCount > GAP_LINES) || childrenOf(editor).some(isSpacer);
}
