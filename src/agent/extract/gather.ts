// Reads all of one page, scrolling for what it shows only then: lazy sections, feeds and virtual lists.

import { hasCode } from '../../errors.js';
import { option } from '../../options.js';
import type { ActionArgs, ActionData } from '../../page/actions.js';
import type { ViewLine } from '../../page/results.js';
import { elementsOf, textOf } from '../../page/view-lines.js';
import { counted } from '../../text.js';
import type { RunState } from '../loop/run-state.js';
import { describeRefs, type PageText, readText } from '../questions/page-text.js';
import { StandstillWatch } from './standstill.js';
import { type Change, placeholderIn, Transcript } from './transcript.js';

/** While scrolling brings nothing new, the steps grow: sooner and faster where each reading costs more. */
const PACE = { short: { carefulSteps: 6, growth: 2 }, long: { carefulSteps: 1, growth: 6 } };
const LONG_PAGE_LINES = 500;
/** How often a step is halved to find where two readings overlap. */
const MAX_HALVINGS = 3;
const MAX_PANES = 10;
const LOADING_PATIENCE_MS = 3000;

export interface GatherOptions {
  scope?: string;
  /** How many times a feed may grow. */
  maxLoads: number;
  /** Unix milliseconds at which to stop scrolling. */
  stopAt: number;
  /** Gets the address of each link and image, by ref. */
  urls: Map<string, string>;
}

export interface Gathered {
  header: string;
  lines: ViewLine[];
  /** Why this may not be all of the page. */
  shortfall?: string;
}

function panesWith({ lines }: PageText, side: 'above' | 'below'): string[] {
  return elementsOf(lines)
    .flatMap(({ ref, more }) => (more?.includes(side) ? ref : []))
    .slice(0, MAX_PANES);
}

class Gatherer {
  private latest!: PageText;
  private transcript!: Transcript;
  private shortfall?: string;
  private loads = 0;
  private isWindowed = false;
  private readonly stuckPlaceholders = new Set<string>();

  constructor(
    private readonly run: RunState,
    private readonly options: GatherOptions,
  ) {}

  async gather(): Promise<Gathered> {
    const { scope } = this.options;
    const { moved: startedAt } = await this.scroll({ direction: 'top', target: scope });
    await this.read();
    const scrolledPanes = panesWith(this.latest, 'above');
    for (const target of scrolledPanes) await this.scroll({ direction: 'top', target });
    if (scrolledPanes.length > 0) await this.read();
    this.transcript = new Transcript(this.latest.lines);
    await this.noteUrls(this.latest.lines);

    const swept = await this.sweep(scope);
    for (const pane of panesWith(this.latest, 'below')) await this.sweep(pane);
    const { lines } = this.transcript;
    const unread = lines.find(({ kind }) => kind === 'unread');
    if (swept > startedAt) await this.scroll({ direction: 'up', target: scope, pixels: swept - startedAt });
    const shortfall = this.shortfall ?? (unread && `Part of the page was not read ${textOf(unread)}.`);
    return { header: this.latest.header, lines, shortfall };
  }

  private async scroll(how: ActionArgs<'scroll'>): Promise<ActionData<'scroll'>> {
    const { data, effects } = await this.run.perform({ action: 'scroll', ...how }, { budget: 1 });
    if (effects.pending && how.direction === 'down' && !data.more) {
      this.shortfall ??= `The page was still loading (${effects.pending.join(', ')}).`;
    }
    return data;
  }

  /** A page that says it is loading gets a moment, once for each way of saying so. */
  private async read(): Promise<void> {
    const look = async (): Promise<string | undefined> => {
      this.latest = await readText(this.run, { full: true, images: true, scope: this.options.scope });
      return this.latest.lines.map(placeholderIn).find((words) => words && !this.stuckPlaceholders.has(words));
    };
    const placeholder = await look();
    if (!placeholder) return;
    const wait = { action: 'wait', text: placeholder, gone: true } as const;
    await this.run.perform(wait, { timeoutMs: LOADING_PATIENCE_MS }).catch((error: unknown) => {
      if (this.run.signal.aborted || !hasCode(error, 'TIMEOUT')) throw error;
      this.stuckPlaceholders.add(placeholder);
    });
    await look();
  }

  /** A virtual list's rows are gone by the time that the model cites them, so addresses are taken at once. */
  private async noteUrls(lines: ViewLine[]): Promise<void> {
    const { urls } = this.options;
    const refs = elementsOf(lines).flatMap(({ ref, role }) =>
      /^(?:link|img|menuitem|tab)$/.test(role) && !urls.has(ref) ? ref : [],
    );
    for (const { ref, url } of await describeRefs(this.run, refs)) if (url) urls.set(ref, url);
  }

  private async compare(): Promise<Change> {
    await this.read();
    return this.transcript.compare(this.latest.lines);
  }

  private mustStop(): boolean {
    const { maxLoads, stopAt } = this.options;
    if (this.loads >= maxLoads && !this.isWindowed) {
      this.shortfall ??= `The page was still growing after ${counted(maxLoads, 'load')}. Allow more with ${option('maxPages')}.`;
    } else if (Date.now() > stopAt) {
      this.shortfall ??= `Scrolling took half of the time allowed. Give it longer with ${option('timeoutMs')}.`;
    } else return false;
    return true;
  }

  /** Scrolls one pane to its end, and gives the distance. */
  private async sweep(target: string | undefined): Promise<number> {
    let [distance, screen, quietSteps] = [0, 0, 0];
    const standstill = new StandstillWatch(this.run);
    while (!this.mustStop()) {
      const { carefulSteps, growth } = PACE[this.latest.lines.length > LONG_PAGE_LINES ? 'long' : 'short'];
      const leap = quietSteps >= carefulSteps ? screen * growth ** (quietSteps - carefulSteps + 1) : undefined;
      let { moved } = await this.scroll({ direction: 'down', target, pixels: leap });
      if (moved === 0) break;
      screen ||= moved;
      let change = await this.compare();
      const stepBack = async (pixels: number): Promise<void> => {
        moved -= (await this.scroll({ direction: 'up', target, pixels })).moved;
        change = await this.compare();
      };
      // A leap may have passed over something.
      if (change.came + change.went > 0 && moved > screen) await stepBack(moved - screen);
      for (let halvings = 0; change.doubtful && halvings < MAX_HALVINGS && moved > 1; halvings++) {
        await stepBack(moved >> 1);
      }
      distance += moved;
      if (change.doubtful || (await standstill.notices(this.latest.lines, change, distance, screen))) {
        this.shortfall ??= 'The list could not be followed while it scrolled, so rows may be missing or repeated.';
      }
      await this.noteUrls(change.accept());
      this.isWindowed ||= change.went > 1;
      if (change.came > 0) this.loads++;
      quietSteps = change.came + change.went > 0 ? 0 : quietSteps + 1;
    }
    return distance;
  }
}

export function gather(run: RunState, options: GatherOptions): Promise<Gathered> {
  return new Gatherer(run, options).gather();
}
