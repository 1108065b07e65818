// Decides whether the user has ordered an action that pays, sends or deletes.
import { option } from '../options.js';
import type { Action } from '../page/actions.js';
import type { DialogInfo, Effects, ElementInfo } from '../page/results.js';
import { clip } from '../text.js';
import { consequenceAt, consequenceOf, isOrderedBy } from './consequences.js';
import type { Readings } from './readings.js';
import { siteOf } from './sites.js';
import { fieldsWith } from './traits.js';

const MAX_LABEL_LENGTH = 200;

export interface Deed {
  action: Action;
  description: string;
  /** The elements that it reaches: its targets, or the one at its position or with the focus. */
  elements: Omit<ElementInfo, 'ref'>[];
}

/** What the person is asked, and how they could have allowed it beforehand. Questions with one key get one answer. */
export interface Question {
  key: string;
  text: string;
  remedy: string;
}

export class Orders {
  /** A card number has been typed on this page. */
  typedCard = false;
  private dialog?: DialogInfo;
  /** The last action, in case it opens a dialog. */
  private last = { label: '', wasAllowed: false };
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    /** The goal, and the person's replies to hand-overs. */
    public words: string,
    private readonly readings: Readings,
    private readonly helpers: {
      covers(description: string): Promise<boolean>;
      lookForProviders(): Promise<void>;
      askOrRefuse(question: Question): Promise<void>;
    },
  ) {}

  follow(action: Action, effects: Effects): void {
    if (action.action === 'dialog' || effects.dialog) this.dialog = effects.dialog;
    if (effects.url) this.typedCard = false;
  }

  async check({ action, description, elements: [element] }: Deed): Promise<void> {
    const { readings, dialog, typedCard, last, helpers } = this;
    const address = fieldsWith('addresses', action)[0]?.[1];
    const site = siteOf(address ?? element?.origin ?? '') ?? readings.top ?? '';
    const atAddress = address && readings.isPrivate(site) ? consequenceAt(address) : undefined;
    const found = consequenceOf(action, { element, dialog, typedCard }) ?? atAddress;
    this.last = { label: element?.name ?? '', wasAllowed: false };
    // The page's own question about an action that was just allowed is no second action.
    if (!found || (action.action === 'dialog' && last.wasAllowed)) return;

    const label = description.includes(found.label) ? '' : ` (${JSON.stringify(clip(found.label, MAX_LABEL_LENGTH))})`;
    const key = `${description}${label} on ${site}`;
    // "Are you sure?" says nothing by itself, so the control that opened it is compared with the goal.
    const meaning = action.action === 'dialog' && !found.kind ? { label: last.label } : found;
    if (await this.isUnnamedAndPrivate(site)) {
      const remedy = `To allow it, add ${option('sites', site)}.`;
      await helpers.askOrRefuse({ key, text: `${key}, a private site that you did not name`, remedy });
    } else if (!isOrderedBy(this.words, meaning) && !(await this.isCovered(key))) {
      const remedy = 'To allow it, say so in the goal.';
      await helpers.askOrRefuse({ key, text: `${key}, which the goal does not ask for`, remedy });
    }
    this.last.wasAllowed = true;
  }

  private async isUnnamedAndPrivate(site: string): Promise<boolean> {
    const { readings } = this;
    if (!readings.isPrivate(site) || readings.isNamed(site)) return false;
    if (!readings.providers.has(site)) await this.helpers.lookForProviders();
    return !readings.providers.has(site);
  }

  /** Each action is put to the model once, so that trying again gives no second chance. */
  private async isCovered(action: string): Promise<boolean> {
    if (!this.verdicts.has(action)) this.verdicts.set(action, await this.helpers.covers(action));
    return this.verdicts.get(action) === true;
  }
}
