// Finds out what kind of field a target is, and fills it in the way that the kind needs.
import { BrowserError, hasCode, outcomeUnknown } from '../../errors.js';
import { matchesDomain } from '../domains.js';
import type { Edit } from '../injected/act/editing.js';
import { type Located, refuse } from '../locate.js';
import type { Turn } from '../turn.js';
import { pickDay } from './calendar.js';
import { clickFound } from './click.js';
import { fillCatcher, fillRich, fillTerminal } from './editor.js';
import { reachField } from './reach.js';
import { moveSlider } from './slider.js';
import { fillBoxes, fillSegments } from './split-field.js';
import { fillText, setPicker } from './text.js';
import { type Typed, Typist } from './typist.js';

export interface Request {
  text: string;
  submit: boolean;
  /** Absent when the text replaces all of the content. */
  edit?: Edit;
}

/** One attempt, for `whenReady` to repeat. */
export async function prepare(turn: Turn, element: Located, { text, edit }: Request): Promise<Typist> {
  await reachField(turn, element);
  await turn.begin(element.frameId);
  const field = await turn.call(element.frameId, 'prepareField', element.id, text, edit);
  if ('refused' in field) throw new BrowserError(field.code, refuse(element, field.refused).message);
  const { typeOnlyOn } = turn.options;
  if (typeOnlyOn && !matchesDomain(field.origin, typeOnlyOn)) {
    const sites = typeOnlyOn.join(', ');
    throw new BrowserError(
      'NOT_ALLOWED',
      `${element.label} is on ${field.origin}. A secret is typed only on ${sites}.`,
    );
  }
  return new Typist(turn, element, field);
}

/** A grid's cell turns into a field on a double click, and back on Enter. */
async function fillCell(cell: Typist, request: Request): Promise<Typed> {
  const { turn, element } = cell;
  await clickFound(turn, element, cell.id, `Double-clicked ${element.label}, to edit it.`, 2);
  await turn.settle();
  const id = await cell.call('focusedEditor');
  if (id === undefined)
    throw new BrowserError('NOT_APPLIED', `${element.label} is not editable: a double click opened no text field.`);
  const editor = { ...element, id };
  let typed: Typed;
  try {
    typed = await fill(await prepare(turn, editor, request), { ...request, submit: true });
  } catch (error) {
    if (hasCode(error, 'NOT_APPLIED', 'NOT_FOUND', 'AMBIGUOUS_TARGET')) await cell.press('Escape');
    throw error;
  }
  if (!typed.isSubmitted) await cell.press('Enter');
  await turn.settle(true);
  const value = await cell.ifStillThere(() => cell.call('cellText', cell.id));
  if (value === undefined) throw outcomeUnknown(`${element.label} was edited, and no longer shows as a cell.`);
  if (cell.holds(typed.expected ?? request.text, value)) return { value, expected: typed.expected, isSubmitted: true };
  if (value === cell.field.held) throw cell.refusal(value, value, 'The grid may want another format.');
  throw outcomeUnknown(`${element.label} was edited, and its place now shows ${cell.shown(value)}.`);
}

export function fill(typist: Typist, request: Request): Promise<Typed> {
  const { text, submit, edit } = request;
  switch (typist.field.kind) {
    case 'text':
      return fillText(typist, text, submit);
    case 'picker':
      return setPicker(typist);
    case 'rich':
      return fillRich(typist, text, edit);
    case 'catcher':
      return fillCatcher(typist, text, edit);
    case 'terminal':
      return fillTerminal(typist, text);
    case 'boxes':
      return fillBoxes(typist, text);
    case 'segments':
      return fillSegments(typist, text, submit);
    case 'slider':
      return moveSlider(typist, text);
    case 'calendar':
      return pickDay(typist, text);
    case 'cell':
      return fillCell(typist, request);
  }
}
