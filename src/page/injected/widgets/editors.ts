// Guesses about code editors and terminals. They choose how text is sent; what the editor gives back is the proof.
import { lineage } from '../dom/tree.js';

/** No field in which a person reads text is this narrow or flat. */
const CARET_WIDTH = 20;
const CARET_HEIGHT = 4;
const MAX_LEVELS = 4;

const isRoomy = (element: Element): boolean =>
  element.clientWidth > CARET_WIDTH * 2 && element.clientHeight > CARET_HEIGHT * 2;

function isCatcher(element: Element): boolean {
  // Monaco, where the browser has EditContext.
  if (Reflect.get(element, 'editContext') && !(element as HTMLElement).isContentEditable) return true;
  if (!(element instanceof HTMLTextAreaElement) || !element.checkVisibility()) return false;
  const { opacity, zIndex, position } = getComputedStyle(element);
  const parent = element.parentElement;
  // Ace and xterm.js make it clear, Monaco puts it behind the text, and CodeMirror 5 in a box of no height.
  return (
    position !== 'static' &&
    (opacity === '0' ||
      Number(zIndex) < 0 ||
      element.offsetWidth <= CARET_WIDTH ||
      (parent?.clientHeight === 0 && getComputedStyle(parent).overflowY === 'hidden'))
  );
}

/** For an element that only catches the keys of an editor, the box in which the editor draws its text. */
export function catcherSurface(element: Element): Element | undefined {
  if (!isCatcher(element)) return undefined;
  return lineage(element)
    .slice(1, MAX_LEVELS + 1)
    .find((around) => isRoomy(around) && !around.matches('body, html'));
}

/** xterm.js and jQuery Terminal. In a shell, select-all is another command, so it must not be tried. */
export const isTerminal = (catcher: Element): boolean => catcher.closest('.xterm, .terminal') !== null;

/** CodeMirror 6, which is `contenteditable` and draws only the lines in view. */
export const isCodeEditor = (editor: Element): boolean => editor.matches('.cm-content, [data-language]');

/** The plain text that an editor copied. Absent if it has formatting too, which a rewrite would lose. */
export function plainCopy(data: DataTransfer): string | undefined {
  // Monaco adds its colours as HTML, and copies a line break from an empty document.
  const monaco = data.getData('vscode-editor-data');
  if (monaco.includes('"isFromEmptySelection":true')) return '';
  return data.types.includes('text/plain') && (monaco || !data.types.includes('text/html'))
    ? data.getData('text/plain')
    : undefined;
}

/**
 * Where Enter starts a new line; in a chat's composer it would send the text. A `block` of Editor.js, Notion or
 * WordPress loses line breaks when it is saved. An `item` of a list may be a line of an outliner.
 */
export function blockKindOf(editor: Element): 'block' | 'item' | undefined {
  if (editor.closest('.ce-block, [data-block-id], [data-block]')) return 'block';
  return editor.parentElement?.localName === 'li' ? 'item' : undefined;
}
