// Holds `snapshot --full` against Chrome's own accessibility tree and the page's visible text.
import { openTab } from '../../dist/index.js';
import { freePort } from '../../test/support/cli.js';
import { readChromeView } from '../support/chrome-view.js';
import { table } from '../support/markdown.js';
import { elementsOf, wordsOf } from '../support/snapshot.js';

const PAGES = ['form', 'big', 'widgets', 'datatable', 'mailbox', 'tutorial', 'react', 'components', 'frames'];

/** Chrome's roles that we name differently on purpose. */
const OUR_ROLES = {
  DisclosureTriangle: ['button'],
  ColorWell: ['color'],
  Date: ['date'],
  DateTime: ['datetime', 'month', 'week'],
  InputTime: ['time'],
  button: ['file'],
  'doc-noteref': ['link'],
  'doc-backlink': ['link'],
  'doc-biblioref': ['link'],
  'doc-glossref': ['link'],
};

/** A name may differ from Chrome's and still serve. These may not. */
const LOSSES = ['missing', 'role', 'text'];

/** Icon fonts put private-use characters into Chrome's names. They mean nothing to a reader. */
const tidy = (name) =>
  name
    .replace(/\p{Co}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
const withoutSpacing = (text) => text.replace(/[\s\p{Cf}\p{Co}]/gu, '');
const squash = (text) => withoutSpacing(text).toLowerCase();
const sameRole = (control, { role }) => role === control.role || Boolean(OUR_ROLES[control.role]?.includes(role));

function sameName(control, { name }) {
  // A long name is cut to a lead-in, and the text check covers the rest.
  const [chrome, ours] = [control.name, name].map(withoutSpacing);
  return ours.endsWith('…') ? chrome.startsWith(ours.slice(0, -1)) : chrome === ours;
}

function kindOfMismatch(control, element) {
  if (!element) return 'missing';
  if (!sameRole(control, element)) return 'role';
  return tidy(control.name) ? 'name' : 'named';
}

function compareControls(controls, elements) {
  const free = new Set(elements);
  const claim = (control, fits) => {
    const element = [...free].find((each) => control.selectors.includes(each.selector) && fits(control, each));
    free.delete(element);
    return element;
  };
  // A selector is unique only within its own root, so the exact matches go first.
  const unmatched = controls.filter((control) => !claim(control, (...pair) => sameRole(...pair) && sameName(...pair)));
  const mismatches = unmatched.map((control) => {
    const element = claim(control, sameRole) ?? claim(control, () => true);
    const chrome = `${control.role} ${JSON.stringify(tidy(control.name))}`;
    return { kind: kindOfMismatch(control, element), chrome, ours: element?.shown ?? '', html: control.html };
  });
  return { mismatches, extra: free.size };
}

/** A text that the page shows three times must be in the snapshot three times. */
function lostTexts(texts, snapshot) {
  const words = squash(wordsOf(snapshot.slice(snapshot.indexOf('\n'))));
  const searchFrom = new Map();
  return texts.flatMap((text) => {
    const wanted = squash(text);
    const at = words.indexOf(wanted, searchFrom.get(wanted));
    if (at < 0) return { kind: 'text', chrome: JSON.stringify(tidy(text).slice(0, 200)), ours: '', html: '' };
    searchFrom.set(wanted, at + wanted.length);
    return [];
  });
}

async function checkPage(tab, port, url) {
  await tab.navigate(url);
  const { text } = await tab.observe({ full: true });
  const selectorOf = new Map((await tab.elements()).data.map(({ ref, selector }) => [ref, selector]));
  const elements = elementsOf(text).map((element) => ({ ...element, selector: selectorOf.get(element.ref) }));
  const { controls, texts } = await readChromeView(port, url, [...new Set(selectorOf.values())]);
  if (controls.length === 0 || texts.length === 0) throw new Error(`Chrome shows nothing at ${url}.`);
  const { mismatches, extra } = compareControls(controls, elements);
  return {
    controls: controls.length,
    texts: texts.length,
    extra,
    mismatches: [...mismatches, ...lostTexts(texts, text)],
  };
}

function render(pages) {
  const kinds = ['missing', 'role', 'name', 'text', 'named'];
  const summary = Object.entries(pages).map(([page, { controls, texts, extra, mismatches }]) => [
    page,
    controls,
    texts,
    ...kinds.map((kind) => mismatches.filter((it) => it.kind === kind).length),
    extra,
  ]);
  const code = (text) => text && `\`\` ${text} \`\``;
  const details = Object.entries(pages).flatMap(([page, { mismatches }]) =>
    mismatches
      .filter(({ kind }) => kind !== 'named')
      .map(({ kind, chrome, ours, html }) => [page, kind, code(chrome), code(ours), code(html)]),
  );
  const header = ['Page', 'Controls', 'Texts', 'Missing', 'Other role', 'Other name', 'Text lost'];
  return [
    "### `snapshot --full` against Chrome's accessibility tree",
    table([...header, 'Named by us only', 'Offered by us only'], summary),
    ...(details.length > 0 ? [table(['Page', 'Mismatch', 'Chrome', 'Snapshot', 'Element'], details)] : []),
  ].join('\n\n');
}

export async function fidelity({ site, workspace, selected, progress }) {
  const port = await freePort();
  const ours = workspace.ours();
  const tab = await openTab({ home: ours.home, headless: true, port });
  const pages = {};
  for (const page of selected('pages', PAGES)) {
    progress(page);
    pages[page] = await checkPage(tab, port, site.urls[page]);
  }
  await tab.close();
  const wrong = Object.values(pages).flatMap(({ mismatches }) =>
    mismatches.filter(({ kind }) => LOSSES.includes(kind)),
  );
  return { wrong, figures: pages, markdown: render(pages) };
}
