// The ten steps of signing up: open, snapshot, four fields, select, check, submit, snapshot.
import { done, refIn } from '../../test/support/model.js';
import { expectText } from '../support/samples.js';
import { refuseMissing } from './visit.js';

const field = (name, css, text) => ({ action: 'type', role: 'textbox', name, css, fields: { text } });

const STEPS = [
  field('Full name', '#name', 'Ada Lovelace'),
  field('Email', '#email', 'ada@example.com'),
  field('City', '#city', 'London'),
  field('Notes', '#notes', 'First visit'),
  { action: 'select', role: 'combobox', name: 'Plan', css: '#plan', fields: { option: 'Pro' } },
  { action: 'check', role: 'checkbox', name: 'Accept terms', css: '#terms', fields: {} },
  { action: 'click', role: 'button', name: 'Register', css: '#register', fields: {} },
];

export const SUBMITTED = 'Ada Lovelace / ada@example.com / London / First visit / Pro / on';
export const PROCESSES = STEPS.length + 3;

export const GOAL =
  'Sign up as Ada Lovelace, ada@example.com, from London, with the note "First visit", on the Pro plan, accepting the terms.';

export const LITERAL_GOAL = [
  ...STEPS.slice(0, 4).map(({ name, fields }) => `fill "${name}" with "${fields.text}"`),
  'select Pro from Plan; check Accept terms; click "Register"; expect "Received"',
].join('; ');

/** A model that needs no second look: every action in one reply, and `done` once it has seen the result. */
export const MODEL_SCRIPT = [
  (request) => STEPS.map(({ action, name, fields }) => [action, { target: refIn(request, name), ...fields }]),
  (request) => done('Signed up.', JSON.stringify(request.messages).includes(SUBMITTED)),
];

/** The last snapshot must show the server's receipt, with every value. */
export const sawResult = (output) => expectText(output, `Received ${SUBMITTED}`);

export async function flow(tool, url) {
  await tool.navigate(url);
  const snapshot = await tool.snapshot();
  for (const step of STEPS)
    await tool[step.action](tool.targetOf(snapshot, step) ?? refuseMissing(step), ...Object.values(step.fields));
  return tool.snapshot();
}

/** A batch is written before any ref is known, so it uses selectors. */
export function ourBatch(url) {
  const steps = STEPS.map(({ action, css, fields }) => ({ action, target: css, ...fields }));
  return [{ action: 'navigate', url }, { action: 'snapshot' }, ...steps, { action: 'snapshot' }];
}

export function agentBrowserBatch(url) {
  const steps = STEPS.map(({ action, css, fields }) => [
    action === 'type' ? 'fill' : action,
    css,
    ...Object.values(fields),
  ]);
  return [['open', url], ['snapshot'], ...steps, ['wait', '#receipt'], ['snapshot']];
}
