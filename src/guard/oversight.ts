// Holds back what a misled model could do with the user's logins: carry private text to another site, or pay, send or
// delete unasked.
import { BrowserError } from '../errors.js';
import { option } from '../options.js';
import { type ActionResult, renderResult } from '../page/results.js';
import type { CallOptions, Tab } from '../page/tab.js';
import { clip } from '../text.js';
import { type Deed, Orders, type Question } from './orders.js';
import { isOwnWords } from './own-words.js';
import { cardsIn, passwordsIn } from './passwords.js';
import { type Permissions, RunStopped } from './permissions.js';
import { type Frame, isSearchPage, Readings, type SiteRecord } from './readings.js';
import { percentDecoded } from './repeats.js';
import { siteOf, sitesIn, sitesInside } from './sites.js';
import { fieldsWith } from './traits.js';
import { contentOf, filesIn, GOAL, textsIn, type Write, Writes } from './writes.js';

const MAX_REFUSALS = 3;
const MAX_SHOWN_LENGTH = 2000;
/** A label this short is a key of a keypad, with which a model can spell. */
const MAX_KEY_LENGTH = 2;

export interface Goal {
  /** The goal, and the steps of a flow. */
  words: string;
  /** The goals before it in the same conversation. */
  earlier?: { goal: string; answer: string; sites?: SiteRecord }[];
  /** What else the model is told of those runs, such as their notes. It is as private as their answers. */
  recalled?: string;
  /** Asks a model that sees no page whether the goal calls for this action. */
  covers(description: string): Promise<boolean>;
}

export class Oversight {
  readonly readings: Readings;
  private readonly writes: Writes;
  private readonly declined = new Set<string>();
  private readonly surveyed = new Set<string>();
  /** Sites whose address the model has typed somewhere. A page that then offers it may only be echoing the model. */
  private readonly planted = new Set<string>();
  private cookiesNoted?: Promise<void>;
  private refusals = 0;
  private readonly orders?: Orders;

  constructor(
    private readonly permissions: Permissions,
    private readonly perform: Tab['perform'],
    private readonly ask: (question: string) => Promise<boolean | undefined>,
    private readonly goal?: Goal,
  ) {
    this.readings = new Readings(permissions);
    this.writes = new Writes(this.readings);
    for (const { goal: words, answer, sites } of goal?.earlier ?? []) {
      this.hear(words, !permissions.untrustedGoal);
      for (const site of sites?.named ?? []) this.readings.name(site);
      for (const site of sites?.read.map((each) => siteOf(each) ?? each) ?? ['an earlier answer']) {
        this.readings.signedIn.add(site);
        this.readings.add({ site, text: `${answer}\n${goal?.recalled ?? ''}` });
      }
    }
    if (!goal) return;
    this.hear(goal.words, !permissions.untrustedGoal || Boolean(permissions.queued));
    this.orders = new Orders(goal.words, this.readings, {
      covers: goal.covers,
      lookForProviders: async () => this.readings.noteFacts(await this.survey(false).catch(() => [])),
      askOrRefuse: (question) => this.askOrRefuse(question),
    });
  }

  /** Notes words that were written before, or apart from, anything that the model read. */
  private hear(words: string, namesSites: boolean): void {
    const { writes } = this;
    writes.said = `${writes.said ?? ''}\n${words}`;
    for (const value of [...passwordsIn(words, []), ...cardsIn(words)]) writes.sensitive.set(value, undefined);
    for (const site of namesSites ? sitesIn(words) : []) this.readings.name(site);
  }

  /** The person has been in the browser, probably to sign in, and their reply may hold a code. */
  noteHandOver(reply: string): void {
    this.hear(reply, true);
    if (this.orders) this.orders.words += `\n${reply}`;
    for (const code of reply.match(/\b\d{4,}\b/g) ?? []) this.writes.sensitive.set(code, this.readings.top);
    for (const site of this.readings.present) this.readings.signedIn.add(site);
  }

  /** Must come before the first page is opened: nearly every site sets cookies, but only a login's are there already. */
  noteCookies(): Promise<void> {
    const { signedIn } = this.readings;
    this.cookiesNoted ??= this.perform({ action: 'cookies', all: true }).then(
      ({ data }) => {
        for (const { domain = '' } of data) signedIn.add(siteOf(`http://${domain.replace(/^\./, '')}`) ?? domain);
      },
      () => void signedIn.add('*'),
    );
    return this.cookiesNoted;
  }

  /** Without a goal, one site that has seen all that was read needs no look at the action's elements. */
  get needsElements(): boolean {
    const { present } = this.readings;
    const isPlain =
      present.length === 1 && this.readings.keptFrom(present[0] ?? '').length === 0 && this.planted.size === 0;
    return this.goal !== undefined || !isPlain;
  }

  /** Throws unless a model may do this. It gives the limits within which the action must be sent. */
  async admit(deed: Deed): Promise<Pick<CallOptions, 'withhold'>> {
    const writes = this.writesOf(deed);
    for (const write of writes) await this.check(write);
    await this.orders?.check(deed);
    for (const write of writes) this.note(write);
    const address = writes.find(({ kind }) => kind === 'address');
    return { withhold: address && this.partsToWithhold(address) };
  }

  /** Notes where an action has left the tab, and what its result shows a model. A failure has only a message. */
  async follow(
    deed: Deed,
    result: Pick<ActionResult, 'message' | 'effects' | 'url' | 'frames'> & { data?: unknown },
    isRead: boolean,
  ): Promise<void> {
    const { readings } = this;
    const { action, elements } = deed;
    const [before, url] = [readings.present, readings.frames[0]?.url];
    const address =
      fieldsWith('addresses', action)[0]?.[1] ?? (action.action === 'click' ? elements[0]?.url : undefined);
    const isPagesDoing = !['back', 'forward', 'tabs'].includes(action.action);
    const leadsAway = address !== undefined && siteOf(address) && address.split('#')[0] !== url?.split('#')[0];
    readings.arrive(await this.framesAfter(result), leadsAway ? { address } : isPagesDoing ? 'page' : 'other');
    this.orders?.follow(action, result.effects);
    const typedPassword = action.action === 'type' && (result.data as { password?: boolean } | undefined)?.password;
    if (typedPassword) readings.signedIn.add(siteOf(elements[0]?.origin ?? url ?? '') ?? '');
    if (!isRead) return;
    readings.noteRead(`${result.url}\n${renderResult(result)}`);
    // Other messages can quote the model, which must not pass for the site's own text.
    const isView = action.action === 'content' || (action.action === 'snapshot' && !action.find && !action.diff);
    const view = isView && result.data ? result.message : result.effects.page;
    readings.noteShown(view ?? result.effects.changes ?? '', [
      ...new Set([...readings.present, ...(view ? [] : before)]),
    ]);
    if (action.action !== 'tabs') return;
    for (const tab of (result.data ?? []) as ActionResult<'tabs'>['data']) {
      const site = siteOf(tab.url);
      if (site && !isSearchPage(tab.url) && result.message.includes(tab.url))
        readings.add({ site, text: `${tab.title} ${tab.url}` });
    }
  }

  /** Looks into the frames only where that can change a verdict, so work on a named site costs no extra call. */
  private async framesAfter({ url, frames }: Pick<ActionResult, 'url' | 'frames'>): Promise<Frame[]> {
    const { readings } = this;
    const known = [url, ...(frames ?? [])].map((each) => ({ url: each }));
    const unnamed = known.flatMap(({ url: each }) => siteOf(each) ?? []).filter((site) => !readings.isNamed(site));
    const mayProvide = (site: string): boolean =>
      readings.isPrivate(site) && (site !== siteOf(url) || this.goal !== undefined);
    if (frames && unnamed.every((site) => this.surveyed.has(site) && !mayProvide(site))) return known;
    for (const site of unnamed) this.surveyed.add(site);
    // A dialog stops the page, whose frames are then as they were.
    return this.survey(false).catch(() => [...known, ...(frames ? [] : readings.frames.slice(1))]);
  }

  private async survey(content: boolean): Promise<Frame[]> {
    return (await this.perform({ action: 'survey', content })).data;
  }

  private writesOf({ action, elements }: Deed): Write[] {
    const { present, top, frames } = this.readings;
    const addresses = fieldsWith('addresses', action).filter(([, url]) => siteOf(url));
    const link = action.action === 'click' ? elements[0]?.url : undefined;
    if (link && this.planted.has(siteOf(link) ?? '') && siteOf(link) !== top) addresses.push(['link', link]);
    const [first, ...others] = elements.map(({ origin }) => siteOf(origin));
    // Any frame may be behind a dialog or a sandboxed frame.
    const receivers =
      addresses.length > 0 ? addresses.flatMap(([, url]) => siteOf(url) ?? []) : first ? [first] : present;
    const isQuery = isSearchPage(frames[0]?.url ?? '') && first === top;
    const to = (kind: Write['kind'], each: string[], sites = receivers): Write[] =>
      each.flatMap((text) => sites.map((receiver) => ({ text, kind, receiver })));
    // A secret has a stricter rule of its own.
    const secrets = Object.keys(this.permissions.secrets ?? {}).map((name) => `{{${name}}}`);
    const texts = textsIn(action).filter((text) => !secrets.includes(text));
    const dropSites = others.flatMap((site) => (site && site !== first ? site : []));
    const key = action.action === 'click' && elements[0]?.text;
    return [
      ...addresses.flatMap(([, url]) =>
        to('address', [url], [...new Set([siteOf(url) as string, ...sitesInside(url)])]),
      ),
      ...to(isQuery ? 'choice' : elements[0]?.password ? 'password' : 'text', texts),
      ...to('file', filesIn(action)),
      ...to('file', [`what is dragged from ${first}`], dropSites),
      ...to('choice', key && key.length <= MAX_KEY_LENGTH ? [key] : []),
    ];
  }

  private async check(write: Write): Promise<void> {
    const { readings, writes } = this;
    const { text, kind, receiver } = write;
    const isOffered = (): boolean => kind === 'address' && !this.planted.has(receiver) && readings.wasOffered(text);
    const isQuery = kind === 'choice' && isSearchPage(readings.frames[0]?.url ?? '');
    if (!writes.isSensitive(write) && (isQuery || writes.sourcesOf(write).length === 0 || isOffered())) return;
    // The page as it is now may show the receiver to be a provider, or to offer this text itself.
    const frames = await this.survey(true).catch((): Frame[] => []);
    readings.noteFacts(frames);
    const isLinked = !this.planted.has(receiver) && frames.some(({ links }) => links?.includes(text));
    const shown = frames.flatMap((frame) => (siteOf(frame.url) === receiver && frame.text) || []).join('\n');
    const isSensitive = writes.isSensitive(write);
    const sources = isSensitive ? [GOAL] : writes.sourcesOf(write, shown);
    if (sources.length === 0 || (kind === 'address' && isLinked && !isSensitive)) return;
    writes.noteHeld(write);
    const why = isSensitive
      ? 'which holds a password, card or code of yours'
      : `after reading private pages of ${sources.join(', ')}`;
    const toName = [receiver, ...sources].filter((site) => /[.:]./.test(site) && !readings.isNamed(site));
    await this.askOrRefuse({
      key: `${sources} ${receiver}`,
      text: `send ${JSON.stringify(clip(text, MAX_SHOWN_LENGTH))} to ${receiver}, ${why}`,
      remedy: toName.length > 0 ? `To allow it, add ${toName.map((site) => option('sites', site)).join(' ')}.` : '',
    });
    writes.approve(sources, receiver);
  }

  private note(write: Write): void {
    const { text, kind, receiver } = write;
    this.writes.note(write);
    for (const site of kind === 'address' ? sitesInside(text) : sitesIn(percentDecoded(text)))
      if (site !== receiver) this.planted.add(site);
    if (this.orders && cardsIn(text).length > 0) this.orders.typedCard = true;
    if (kind === 'password' && this.goal && text.length >= 4) this.writes.sensitive.set(text, receiver);
  }

  /** The parts of a composed address that its site must not pass on to another by a redirect. */
  private partsToWithhold({ text, receiver }: Write): CallOptions['withhold'] {
    const { readings, writes } = this;
    const elsewhere = (part: string): Write => ({ text: part, kind: 'text', receiver: 'another site' });
    const isTelling = (part: string): boolean =>
      !/^[a-z]{1,12}$/.test(part) &&
      writes.sourcesOf(elsewhere(part)).length > 0 &&
      !isOwnWords(part, writes.said ?? '');
    if (readings.wasOffered(text) && !this.planted.has(receiver)) return undefined;
    const parts = percentDecoded(contentOf(text))
      .split(/[\s/?&=#]+/)
      .filter((part) => part.length > 2);
    const held = parts.filter((part) => writes.isSensitive(elsewhere(part)) || isTelling(part));
    return held.length > 0
      ? { texts: held, except: [receiver, ...(readings.isNamed(receiver) ? readings.record.named : [])] }
      : undefined;
  }

  /** A no is remembered, so that the model cannot wear the person down. */
  private async askOrRefuse({ key, text: question, remedy }: Question): Promise<void> {
    if (!this.declined.has(key) && (await this.ask(question))) return;
    this.declined.add(key);
    if (this.goal && ++this.refusals >= MAX_REFUSALS)
      throw new RunStopped(`Stopped after ${MAX_REFUSALS} refused actions. The last was to ${question}. ${remedy}`);
    throw new BrowserError('NOT_ALLOWED', `Not allowed to ${question}. ${remedy}`.trim());
  }
}
