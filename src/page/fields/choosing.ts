// Picks options from a custom dropdown, a menu or a tree, and goes by what it then shows.
import { BrowserError, hasCode, outcomeUnknown } from '../../errors.js';
import type { FoundOption } from '../injected/act/options.js';
import type { AfterChoice, Verdict } from '../injected/act/picks.js';
import type { Located } from '../locate.js';
import { quote } from '../render.js';
import type { Turn } from '../turn.js';
import { clickFound } from './click.js';
import { OptionList } from './option-list.js';
import { ifStillThere, plainKey } from './typist.js';

const LISTED_OPTIONS = 30;

export function noSuchOption(element: Located, wanted: string, available: string[], isWhole = true): BrowserError {
  const resembles = (label: string): boolean => label.toLowerCase().includes(wanted.toLowerCase().slice(0, 4));
  const ordered =
    available.length > LISTED_OPTIONS
      ? [...available.filter(resembles), ...available.filter((it) => !resembles(it))]
      : available;
  const rest = ordered.length > LISTED_OPTIONS ? ` and ${ordered.length - LISTED_OPTIONS} more` : '';
  const offer =
    ordered.length > 0
      ? `${isWhole ? 'It offers' : 'Only a part of its list could be read:'} ${ordered.slice(0, LISTED_OPTIONS).map(quote).join(', ')}${rest}.`
      : 'It showed no options; click it and take a snapshot.';
  return new BrowserError(
    'NOT_FOUND',
    `${element.label} ${isWhole ? 'has' : 'showed'} no option ${quote(wanted)}. ${offer}`,
  );
}

export interface Chosen {
  labels: string[];
  isLeftOpen?: boolean;
}

class Choice {
  /** The options that were taken, without the branches that led to them. */
  readonly taken: string[] = [];
  /** Those of them that the dropdown was seen to show or mark. */
  private readonly evident: string[] = [];
  private readonly offered = new Set<string>();

  constructor(
    private readonly turn: Turn,
    private readonly element: Located,
  ) {}

  /** Gives the label of the option. */
  async pick(wanted: string, isLast: boolean): Promise<string> {
    const { turn, element } = this;
    const list = new OptionList(turn, element, wanted);
    const option = await this.find(list, wanted);
    // A click on a chosen option may take it out again.
    if (!option || (option.isTaken && (isLast || !option.branch))) return this.take(option?.label ?? wanted);
    const branch = isLast ? undefined : option.branch;
    if (branch?.isOpen) return option.label;

    const picked = `Clicked the option ${quote(option.label)} of ${element.label}.`;
    await turn.call(element.frameId, 'noteBeforePick');
    try {
      await clickFound(turn, element, branch?.opener ?? option.id, picked);
    } catch (error) {
      if (hasCode(error, 'NOT_OPERABLE', 'NOT_APPLIED')) await list.putAway();
      throw error;
    }
    await turn.settle();
    const judge = (): Promise<Verdict> =>
      turn.call(element.frameId, 'judgePick', option.id, option.label, wanted, [...this.offered]);
    const pick = branch ? 'branch' : await ifStillThere(turn, element.frameId, judge);
    if (pick === undefined && !isLast)
      throw outcomeUnknown(`${picked} The page moved on before the other options were picked.`);
    if (pick === undefined || pick === 'taken' || pick === 'command') return this.take(option.label);
    if (pick === 'branch') {
      const further = await turn.call(element.frameId, 'enterBranch');
      if (!isLast) return option.label;
      await list.putAway();
      const offer = further.slice(0, LISTED_OPTIONS).map(quote).join(', ');
      throw new BrowserError(
        'NOT_APPLIED',
        `In ${element.label}, ${quote(option.label)} leads to more options. Give one of them after it: ${offer}.`,
      );
    }
    // A dropdown may show a flag or a code for its choice. Its list still marks the option.
    const again = new OptionList(turn, element, wanted);
    const isMarked = pick === 'changed' && (await again.search())[0]?.isMarked;
    await (pick === 'changed' ? again : list).putAway();
    if (isMarked) return this.take(option.label);
    const why = `${picked} It does not show as chosen.`;
    throw pick === 'ignored' ? new BrowserError('NOT_APPLIED', why) : outcomeUnknown(why);
  }

  /** A list that takes several stays open, over the next control. Says whether it is out of the way. */
  async close(): Promise<boolean> {
    const { turn, element } = this;
    const before = await this.look();
    if (!before?.isOpen) return true;
    // A choice that shows only in the list may wait for an Apply button, and closing would drop it.
    if (!before.showsChoice) return false;
    // Escape might close the dialog too.
    await turn.send(`Selected ${this.taken.map(quote).join(', ')} in ${element.label}.`, () =>
      before.isInDialog ? turn.driver.call(element.frameId, 'dropFocus') : turn.driver.press([plainKey('Escape')]),
    );
    await turn.settle();
    const after = await this.look();
    if (!after || after.showsChoice) return !after?.isOpen;
    throw new BrowserError(
      'NOT_APPLIED',
      `${element.label} dropped the choice when its list was closed. Click it, then the options, then what confirms them.`,
    );
  }

  /** Fails if a later option has taken the place of an earlier one. */
  async checkAllKept(): Promise<void> {
    const after = await this.look();
    const lost = this.evident.filter((label) => after?.missing.includes(label));
    const last = this.taken.at(-1) as string;
    if (lost.length > 0 && !after?.missing.includes(last) && !after?.isOpen)
      throw new BrowserError(
        'NOT_APPLIED',
        `${this.element.label} takes one option only, and now holds ${quote(last)}.`,
      );
    if (after && !after.missing.includes(last)) this.evident.push(last);
  }

  private take(label: string): string {
    this.taken.push(label);
    return label;
  }

  private look(): Promise<AfterChoice | undefined> {
    const { turn, element } = this;
    return ifStillThere(turn, element.frameId, () =>
      turn.call(element.frameId, 'afterChoice', this.taken, [...this.offered]),
    );
  }

  /** Absent if the dropdown holds the option already. */
  private async find(list: OptionList, wanted: string): Promise<FoundOption | undefined> {
    const { turn, element } = this;
    const [option, ...others] = await list.search();
    for (const label of list.seen) this.offered.add(label);
    if (list.isHeld) return undefined;
    if (option && others.length > 0) {
      const refs = [option, ...others].map(
        ({ id, label }) => `\n  [${turn.pages.refs.of({ ...element, id })} option ${quote(label)}]`,
      );
      throw new BrowserError(
        'AMBIGUOUS_TARGET',
        `${element.label} has several options ${quote(wanted)}. Click the one you mean:${refs.join('')}`,
      );
    }
    if (option && (!option.disabled || option.isTaken)) return option;
    await list.putAway();
    const error = option
      ? new BrowserError('NOT_APPLIED', `${element.label} has the option ${quote(wanted)}, but it is disabled.`)
      : noSuchOption(element, wanted, [...list.seen], list.isSeenWhole);
    throw this.taken.length > 0
      ? error.reworded((why) => `${why} It did take ${this.taken.map(quote).join(', ')}.`)
      : error;
  }
}

/** Several options are a choice of several, or a path through branches. */
export async function choose(turn: Turn, element: Located, wanted: string[]): Promise<Chosen> {
  const choice = new Choice(turn, element);
  const labels: string[] = [];
  await turn.call(element.frameId, 'beginChoice', element.id, wanted);
  for (const [index, each] of wanted.entries()) {
    labels.push(await choice.pick(each, index === wanted.length - 1));
    if (wanted.length > 1 && choice.taken.length > 0) await choice.checkAllKept();
  }
  return { labels, isLeftOpen: !(await choice.close()) };
}
