// The selection and the editing commands: how a part of a text is changed, and how an editor gives out all of it.
import { placeOf, type Refusal } from '../../fields/phrase.js';
import { focusedElement } from '../dom/tree.js';
import { renderedText } from '../dom/visibility.js';
import { blockKindOf, catcherSurface, plainCopy } from '../widgets/editors.js';
import { EDITABLE } from './field-state.js';
import { current, pin } from './pinned.js';

/** Where the text goes when it does not replace all of the content. */
export interface Edit {
  append?: boolean;
  atCaret?: boolean;
  replace?: string;
}

type TextField = HTMLInputElement | HTMLTextAreaElement;

/** The part of a field's text that an edit replaces. */
export function rangeIn({ value, selectionStart, selectionEnd }: TextField, edit: Edit): [number, number] | Refusal {
  if (edit.replace !== undefined) {
    const at = placeOf(edit.replace, value);
    return typeof at === 'number' ? [at, at + edit.replace.length] : at;
  }
  if (edit.append || value === '') return [value.length, value.length];
  if (selectionStart !== null && selectionEnd !== null) return [selectionStart, selectionEnd];
  return { code: 'NOT_APPLIED', refused: 'does not tell where its caret is. Append the text, or replace a phrase.' };
}

function textNodesIn(editor: Element): Text[] {
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  // Placeholders, and the labels of other people's cursors, cannot be edited.
  while (walker.nextNode())
    if (walker.currentNode.parentElement?.isContentEditable) nodes.push(walker.currentNode as Text);
  return nodes;
}

const textOf = (nodes: Text[]): string => nodes.map(({ data }) => data).join('');

export function editorText(id: number): string {
  const editor = current(id);
  return editor ? textOf(textNodesIn(editor)) : '';
}

/** An offset between two nodes belongs to the later one for a start, so that the new text gets the phrase's format. */
function pointAt(nodes: Text[], offset: number, side: 'start' | 'end'): [Text, number] {
  let left = offset;
  for (const node of nodes) {
    if (left < node.length || (side === 'end' && left === node.length)) return [node, left];
    left -= node.length;
  }
  throw new RangeError('The offset is past the end of the text.');
}

/** Selects what an edit replaces in a rich editor, and gives the text that the editor should hold afterwards. */
export function selectInEditor(id: number, edit: Edit, text: string): { expected: string } | Refusal {
  const editor = current(id) as HTMLElement;
  const selection = getSelection() as Selection;
  const nodes = textNodesIn(editor);
  const content = textOf(nodes);
  if (edit.replace !== undefined) {
    // Paragraphs follow each other with no character between them.
    const phrase = content.includes('\n') ? edit.replace : edit.replace.replaceAll('\n', '');
    const at = placeOf(phrase || edit.replace, content);
    if (typeof at !== 'number') return at;
    selection.setBaseAndExtent(...pointAt(nodes, at, 'start'), ...pointAt(nodes, at + phrase.length, 'end'));
    return { expected: content.slice(0, at) + text + content.slice(at + phrase.length) };
  }
  if (edit.append) {
    selection.collapse(editor, 0);
    selection.selectAllChildren(editor);
    selection.collapseToEnd();
    const last = nodes.findLast(({ data }) => data.trim());
    // After the last child is not inside the last paragraph, and some editors would start a new one there.
    if (last && editor.lastElementChild?.textContent !== '') selection.collapse(last, last.length);
    // The line breaks of the markup that follow the last words are not a part of the text.
    return { expected: content.replace(/\n\s*$/, '') + text };
  }
  const root = editor.getRootNode();
  const [range] =
    root instanceof ShadowRoot
      ? selection.getComposedRanges({ shadowRoots: [root] })
      : selection.rangeCount
        ? [selection.getRangeAt(0)]
        : [];
  if (!range || !editor.contains(range.startContainer))
    return { code: 'NOT_APPLIED', refused: 'has no caret. Click in it first.' };
  const offsetOf = (container: Node, offset: number): number => {
    const before = new Range();
    before.setStart(editor, 0);
    before.setEnd(container, offset);
    return nodes.reduce(
      (sum, node) => sum + (node === container ? offset : before.intersectsNode(node) ? node.length : 0),
      0,
    );
  };
  const [start, end] = [
    offsetOf(range.startContainer, range.startOffset),
    offsetOf(range.endContainer, range.endOffset),
  ];
  return { expected: content.slice(0, start) + text + content.slice(end) };
}

/** An event of our own making, so that the user's clipboard is neither read nor changed. */
function clipboardEvent(type: 'copy' | 'paste', bubbles = true): ClipboardEvent & { clipboardData: DataTransfer } {
  const init = { clipboardData: new DataTransfer(), bubbles, cancelable: true, composed: true };
  return new ClipboardEvent(type, init) as ClipboardEvent & { clipboardData: DataTransfer };
}

/** What the editor itself says is selected, if that is plain text. */
export function copySelection(id: number): string | undefined {
  const editor = current(id);
  // A page's own listener further up may copy a rich editor's words as plain text, with a note on their source.
  const event = clipboardEvent('copy', !editor?.isContentEditable);
  editor?.dispatchEvent(event);
  // CodeMirror 5 leaves the copying to the browser, with the text selected in its hidden field.
  const left =
    editor instanceof HTMLTextAreaElement ? editor.value.slice(editor.selectionStart, editor.selectionEnd) : '';
  const text = event.clipboardData.types.length > 0 ? plainCopy(event.clipboardData) : left || undefined;
  return text?.replaceAll('\r\n', '\n');
}

/** Says whether the editor took the text. */
export function paste(id: number, text: string): boolean {
  const event = clipboardEvent('paste');
  event.clipboardData.setData('text/plain', text);
  current(id)?.dispatchEvent(event);
  return event.defaultPrevented;
}

export function isBlank(id: number): boolean {
  const editor = current(id);
  return (
    editor?.isContentEditable === true &&
    editor.textContent === '' &&
    editor.childElementCount < 2 &&
    !editor.querySelector('img')
  );
}

export function blockKind(id: number): ReturnType<typeof blockKindOf> {
  const editor = current(id);
  return editor && blockKindOf(editor);
}

export function focusedEditor(): number | undefined {
  const focused = focusedElement();
  return focused?.matches(EDITABLE) ? pin(focused) : undefined;
}

export function drawnText(id: number): string {
  const editor = current(id);
  return editor ? renderedText(catcherSurface(editor) ?? editor) : '';
}

export function emptyCatcher(id: number): void {
  const catcher = current(id);
  if (catcher instanceof HTMLTextAreaElement) catcher.value = '';
}

let inputs = 0;

function noteInput(): void {
  inputs++;
}

/** How many keys have come up in the element since the last call. */
export function countInput(id: number): number {
  const count = inputs;
  inputs = 0;
  current(id)?.addEventListener('keyup', noteInput, true);
  return count;
}
