// One visit to a page: navigate, snapshot, screenshot, type and click, each timed and checked.
import { expectText } from '../support/samples.js';

const TYPED = 'group';
const PNG_SIGNATURE = '89504e47';

const textbox = (name, css) => ({ role: 'textbox', name, css });
const query = (css, root = 'document') => `${root}.querySelector(${JSON.stringify(css)})`;
const SECOND_FRAME = 'frames[1].document';

/** `top` and `bottom` are text from the two ends of the page. `typed` and `clicked` ask the page what happened to it. */
export const PAGES = {
  form: {
    top: 'General Form',
    bottom: 'All rights reserved',
    field: textbox('Email address', '#exampleInputEmail1'),
    control: { role: 'checkbox', name: 'Check me out', css: '#exampleCheck1' },
    clicked: `${query('#exampleCheck1')}.checked`,
  },
  big: {
    large: true,
    top: 'The following sections describe the standard types',
    bottom: 'Last updated on',
    field: textbox('Quick search', '.related input[name=q]'),
    control: { role: 'link', name: 'Truth Value Testing', css: '.body a.reference[href^="#truth"]' },
    clicked: 'location.hash.startsWith("#truth")',
  },
  react: {
    top: 'Inventory',
    bottom: 'Replace item 30',
    field: textbox('Filter by tag or path', '.operation-filter-input'),
    control: { role: 'button', name: 'GET /items/1 Read item 1' },
    clicked: query('.opblock.is-open'),
  },
  frames: {
    top: 'Widget number 1',
    bottom: 'Widget number 30',
    field: textbox('Note 2'),
    typed: `${query('input', SECOND_FRAME)}.value`,
    control: { role: 'button', name: 'Save 2' },
    clicked: `${SECOND_FRAME}.activeElement.localName === "button"`,
  },
  table: {
    large: true,
    top: 'Order 1',
    bottom: 'Order 10000',
    field: textbox('Filter', '#filter'),
    control: { role: 'link', name: 'Open' },
    clicked: 'location.hash === "#order-1"',
  },
  components: {
    top: 'Device 1',
    bottom: 'Save 20',
    field: textbox('Label 1', '#label-1'),
    control: { role: 'checkbox', name: 'Notify 1' },
    clicked: `${query('sl-checkbox')}.checked`,
  },
};

export function refuseMissing({ role, name }) {
  throw new Error(`The snapshot has no ${role} "${name}".`);
}

function expectPng(bytes) {
  if (Buffer.from(bytes).toString('hex', 0, 4) !== PNG_SIGNATURE) throw new Error('The screenshot is not a PNG.');
}

/** Gives the whole page's snapshot, if the tool made a right one. */
export async function visit(tool, name, url, samples) {
  const { top, bottom, large, field, control, clicked, typed = `${query(field.css)}.value` } = PAGES[name];
  const time = (work, ...rest) => samples.time(tool.name, `${name}: ${work}`, ...rest);
  const isWhole = (text) => expectText(text, top, bottom);

  await time('navigate', () => tool.navigate(url));
  // A peer has one kind of snapshot, of the whole page. Ours is the same unless the budget cuts it.
  let seen = await time('snapshot', tool.snapshot, tool.ours ? (text) => expectText(text, top) : isWhole);
  const seesAll = !(large && tool.cutsLongResults);
  if (tool.ours && seesAll) seen = await time('snapshot --full', tool.fullSnapshot, isWhole);
  if (seen.result === undefined) return undefined;
  if (seesAll) await time('whole page again', tool.fullSnapshot ?? tool.snapshot, isWhole);
  await time('screenshot', tool.screenshot, expectPng);

  const act = async (work, element, ...args) => {
    // Finding the ref is the caller's work, so it is off the clock.
    const snapshot = seesAll ? seen.result : await tool.perform({ action: 'snapshot', find: element.name });
    const target = tool.targetOf(snapshot, element);
    return time(work, () => tool[work](target ?? refuseMissing(element), ...args));
  };
  const typing = await act('type', field, TYPED);
  const clicking = await act('click', control);
  // Some tools echo the code, so the answer is put together in the page.
  const code = `["typed", ${typed}, "clicked", Boolean(${clicked})].join("=")`;
  const answer = await tool.evaluate(code).catch((error) => error.message);
  if (!answer.includes(`typed=${TYPED}=`)) typing.sample.error ??= `The field lacks the text: ${answer.slice(0, 200)}`;
  if (!answer.includes('clicked=true')) clicking.sample.error ??= `The click had no effect: ${answer.slice(0, 200)}`;
  return seesAll && !seen.sample.error ? seen.result : undefined;
}
