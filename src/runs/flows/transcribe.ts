// Writes the steps of a finished run as lines of a flow.

import { formatStep } from '../../agent/literal/format.js';
import type { LiteralStep, RunOutcome, Step } from '../../agent/loop/events.js';
import { durableAction } from '../../agent/loop/step.js';
import { placeholdersIn } from '../../guard/redactor.js';
import { changesPage, targetsOf, traitsOf } from '../../guard/traits.js';
import { resolveUrl } from '../../guard/urls.js';
import type { ElementInfo, ViewLine } from '../../page/results.js';
import { formatTarget, parseTarget } from '../../page/target.js';
import { DEFAULT_START_URL } from '../runner/settings.js';
import { checksAfter } from './checks.js';
import { generalise } from './generalise.js';
import type { Variables } from './variables.js';

/** A selector by a name of the element's own. One with a digit may just count its place. */
const NAMING_SELECTOR = /^(?:#[^\s\d>]+|[a-z-]+\[[^\d\]]+\])$/;

export interface Recording {
  outcome: RunOutcome;
  variables: Variables;
  /** The literal steps as the user wrote them, with their placeholders, and with no password. */
  written: LiteralStep[];
  /** The page that the tab was on at first. */
  firstUrl: string;
}

/** Why a step may hit something else once the page is rearranged, if it may. */
export function positionRisk(step: LiteralStep): string | undefined {
  if (step.action === 'click' && step.target === undefined) return 'clicks whatever is at that point';
  const counts = targetsOf(step).some(([, target]) => withoutPosition(target) !== target);
  return counts ? 'picks its element by position, whichever that is now' : undefined;
}

function withoutPosition(target: string): string {
  const parsed = parseTarget(target);
  return parsed.kind === 'named' && parsed.position ? formatTarget({ ...parsed, position: undefined }) : target;
}

/** The written step that each literal step of the run came from. After a takeover, only closing checks run. */
function matchWritten({ outcome, written }: Recording): Map<Step, LiteralStep | undefined> {
  const literal = outcome.steps.filter(({ source }) => source === 'literal');
  const failedAt = literal.findIndex(({ success }) => !success);
  const indexOf = (index: number): number => (failedAt >= 0 && index > failedAt ? index - literal.length : index);
  return new Map(literal.map((step, index) => [step, written.at(indexOf(index))]));
}

/** A user's step stays as written, but for selectors and refs, which give way to names that last. */
function asWritten(written: LiteralStep, { elements }: Step, variables: Variables): LiteralStep {
  const renamed = targetsOf(written).flatMap(([field, target]) => {
    const lasting = elements[field]?.target;
    const { kind } = parseTarget(target);
    // The name of an element that is read is the data itself.
    const staysAsItIs = kind === 'named' || placeholdersIn(target).length > 0 || !changesPage(written);
    if (!lasting || (kind !== 'ref' && (staysAsItIs || withoutPosition(lasting) !== lasting))) return [];
    const general = generalise({ action: 'hover', target: lasting }, variables);
    return targetsOf(general).map(([, name]) => [field, name]);
  });
  return { ...written, ...Object.fromEntries(renamed) };
}

/** A position is never saved: after a reorder it would mean another element, and nothing would show that. */
function withoutPositions(action: LiteralStep, step: Step): { action: LiteralStep; note?: string } {
  const counted = targetsOf(action).filter(([, target]) => withoutPosition(target) !== target);
  const link = step.elements.target;
  if (
    counted.length > 0 &&
    action.action === 'click' &&
    link?.role === 'link' &&
    link.url === step.effects.url &&
    step.effects.status
  )
    return { action: { action: 'navigate', url: link.url as string } };
  let note: string | undefined;
  const targets = counted.map(([field, target]) => {
    const { selector } = step.elements[field] as ElementInfo;
    if (NAMING_SELECTOR.test(selector)) return [field, selector];
    note = `Only its position told ${target} from others, so a replay stops here. To accept that, write it with its #.`;
    return [field, withoutPosition(target)];
  });
  return { action: { ...action, ...Object.fromEntries(targets) }, note };
}

/** A model's action, with nothing in it that belongs to this run alone. */
function lasting(step: Step, urlBefore: string, tabUrls: Map<string, string>): LiteralStep {
  const action = durableAction(step) as LiteralStep;
  const absolute = (url: string): string => (url.includes('://') ? url : (resolveUrl(url, urlBefore)?.href ?? url));
  const urlOf = (id: string): string => [...tabUrls].find(([each]) => each.startsWith(id))?.[1] ?? id;
  if (action.action === 'navigate') return { ...action, url: absolute(action.url) };
  if (action.action === 'content') return { action: 'content', pdf: action.pdf };
  if (action.action === 'wait' && action.target) return { action: 'wait' };
  if (action.action !== 'tabs') return action;
  if (action.new) return { action: 'tabs', new: absolute(action.new) };
  return action.close ? { action: 'tabs', close: urlOf(action.close) } : { action: 'tabs', focus: step.url };
}

const isReading = ({ action }: Step): boolean =>
  action.action === 'content' || Boolean(traitsOf(action).givesValue && !changesPage(action));

/** The model's looks served its own choices. Its last reading is kept, so that a replay reads the page afresh. */
function isWorthKeeping(step: Step, steps: Step[]): boolean {
  const { action } = step;
  if (!step.success || action.action === 'done') return false;
  // The default start page is no part of the task when the model leaves it at once.
  const isDetour = action.action === 'navigate' && [`${DEFAULT_START_URL}/`, 'about:blank'].includes(action.url);
  if (step.source === 'start' && isDetour && steps[1]?.action.action === 'navigate') return false;
  if (step.source !== 'model') return true;
  if (action.action === 'tabs') return Boolean(action.new ?? action.focus ?? action.close);
  if (!isReading(step)) return changesPage(action) || ['wait', 'handover'].includes(action.action);
  return step === steps.findLast((each) => isReading(each) || changesPage(each.action));
}

export interface Transcript {
  lines: string[];
  /** What the user should know before relying on it. */
  notes: string[];
}

/** The lines for the steps that `wanted` picks, each followed by its checks. */
export function transcribe(recording: Recording, wanted: (step: Step) => boolean = () => true): Transcript {
  const { outcome, variables } = recording;
  const { steps, answer } = outcome;
  const written = matchWritten(recording);
  const typed = steps.flatMap(({ action }) => (action.action === 'type' ? action.text : []));
  const inputs = [...typed, ...Object.values(variables)];
  const tabUrls = new Map<string, string>();
  const transcript: Transcript = { lines: [], notes: [] };
  let urlBefore = recording.firstUrl;
  let seen: ViewLine[] = [];

  for (const [index, step] of steps.entries()) {
    if (wanted(step) && isWorthKeeping(step, steps)) {
      const own = written.get(step);
      const isOwn = own?.action === step.action.action;
      const recorded = isOwn
        ? { action: asWritten(own, step, variables) }
        : withoutPositions(lasting(step, urlBefore, tabUrls), step);
      const action = isOwn ? recorded.action : generalise(recorded.action, variables);
      const line = formatStep(action);
      const risk = positionRisk(action);
      const note = recorded.note ?? (risk && `The step ${line} ${risk}.`);
      const next = steps[index + 1];
      const userChecks = next?.source === 'literal' && next.success && next.action.action === 'expect';
      const checks = checksAfter(step, { urlBefore, seen, inputs, variables, answer });
      if (note) transcript.notes.push(note);
      transcript.lines.push(...(note ? [`# ${note}`] : []), line, ...(userChecks ? [] : checks.map(formatStep)));
    }
    const { page, newTab } = step.effects;
    if (newTab) tabUrls.set(newTab.id, newTab.url);
    seen = [...(page ? [] : seen), ...(step.lines?.added ?? [])];
    urlBefore = step.url;
  }
  return transcript;
}
