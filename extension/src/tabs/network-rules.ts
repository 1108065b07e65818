import { BrowserError, messageOf } from '../../../src/errors.js';
import { allowListRules, type Rule } from './allow-list.js';

/** Chrome's PDF viewer is an extension, and a debugger loses any tab that shows it. So a PDF is saved, or left out. */
function pdfRules(tabIds: number[]): Rule[] {
  const isPdf = { tabIds, responseHeaders: [{ header: 'content-type', values: ['application/pdf*'] }] };
  const priority = 3;
  const saveWith = (headers: Record<string, string>, condition: Rule['condition'] = {}): Rule => ({
    priority,
    action: {
      type: 'modifyHeaders',
      responseHeaders: Object.entries(headers).map(([header, value]) => ({ header, operation: 'set', value })),
    },
    condition: { ...isPdf, ...condition, resourceTypes: ['main_frame'] },
  });
  const header = 'content-disposition';
  const isUnnamed = { excludedResponseHeaders: [{ header, values: ['*filename*'] }] };
  return [
    // An unnamed file keeps its type, from which Chrome gives it the ending .pdf.
    { ...saveWith({ [header]: 'attachment', 'content-type': 'application/pdf' }, isUnnamed), priority: priority + 1 },
    // This leaves the file the name that the site gave it.
    saveWith({ 'content-type': 'application/octet-stream' }),
    {
      priority,
      action: { type: 'block' },
      condition: {
        ...isPdf,
        resourceTypes: ['sub_frame', 'object'],
        excludedResponseHeaders: [{ header, values: ['attachment*'] }],
      },
    },
  ];
}

export async function replaceRules(rules: Rule[]): Promise<void> {
  const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
  if (removeRuleIds.length + rules.length === 0) return;
  const addRules = rules.map((rule, index) => ({ ...rule, id: index + 1 }));
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
}

/** The rules in Chrome's network layer for as long as a session lasts. */
export class NetworkRules {
  readonly #controlledTabs = new Set<number>();
  readonly #personsTabs = new Set<number>();
  #updating: Promise<unknown> = Promise.resolve();
  #lifted = false;

  #limit: string[] | undefined;

  private constructor(private readonly sessionDomains: string[] | undefined) {}

  private get allowedDomains(): string[] | undefined {
    return this.sessionDomains ?? this.#limit;
  }

  static async apply(tabId: number, allowedDomains: string[] | undefined): Promise<NetworkRules> {
    const rules = new NetworkRules(allowedDomains);
    rules.#controlledTabs.add(tabId);
    await rules.#enforce();
    return rules;
  }

  /** Sets or lifts one command's limit. The debugger alone would miss a popup's first request. */
  async limitTo(domains: string[] | undefined): Promise<void> {
    if (domains === this.#limit) return;
    this.#limit = domains;
    await this.#enforce();
  }

  async #enforce(): Promise<void> {
    const { allowedDomains } = this;
    for (const { id } of allowedDomains ? await chrome.tabs.query({}) : [])
      if (!this.#controlledTabs.has(id as number)) this.#personsTabs.add(id as number);
    await this.#update().catch((error) => {
      if (!allowedDomains) throw error;
      const cause = `Chrome cannot enforce these allowed domains (${messageOf(error)}).`;
      throw new BrowserError('UNSUPPORTED', `${cause} Use fewer or shorter ones, or --engine cdp.`);
    });
  }

  isExempt(tabId: number): boolean {
    return this.#personsTabs.has(tabId);
  }

  exempt(tabId: number): void {
    if (!this.allowedDomains) return;
    this.#personsTabs.add(tabId);
    void this.#update();
  }

  include(tabId: number): Promise<void> {
    this.#personsTabs.delete(tabId);
    this.#controlledTabs.add(tabId);
    return this.#update();
  }

  lift(): Promise<void> {
    this.#lifted = true;
    return this.#update();
  }

  #update(): Promise<void> {
    const update = this.#updating.then(() => replaceRules(this.#lifted ? [] : this.#rules()));
    this.#updating = update.catch(() => {});
    return update;
  }

  #rules(): Rule[] {
    const fence = this.allowedDomains ? allowListRules(this.allowedDomains, [...this.#personsTabs]) : [];
    return [...fence, ...pdfRules([...this.#controlledTabs])];
  }
}
