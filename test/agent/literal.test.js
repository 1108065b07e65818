import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { formatStep } from '../../dist/agent/literal/format.js';
import { parseLiteralGoal } from '../../dist/agent/literal/parse.js';
import { formatTarget } from '../../dist/page/target.js';

const SEEDED = { seed: 20270102, numRuns: 1000 };
const pieces = [
  '"',
  "'",
  '\\',
  ';',
  '\n',
  ' ',
  ' with ',
  ' in ',
  ' to ',
  '#',
  '.',
  ',',
  '“',
  'C:\\',
  '\u{E000}0\u{E001}',
  'a',
  'é😀',
];
const text = fc.oneof(
  fc.string({ minLength: 1, unit: 'binary' }),
  fc.string({ minLength: 1, unit: fc.constantFrom(...pieces) }),
);
const record = (required, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });
const step = (action, required = {}, optional = {}) => record({ action: fc.constant(action), ...required }, optional);
const yes = fc.constant(true);
const count = fc.integer({ min: 1, max: 999 });
const role = fc.constantFrom('button', 'link', 'textbox', 'tab', 'option');
const target = fc.oneof(
  record({ name: text }, { role, context: text, position: count }).map(formatTarget),
  fc.constantFrom('e12', '#main > a[href="/x;y"]', 'text=Sign in'),
);
const anyStep = fc.oneof(
  ...['back', 'forward', 'refresh', 'screenshot', 'tabs'].map((action) => step(action)),
  ...['check', 'uncheck', 'hover'].map((action) => step(action, { target })),
  step('navigate', { url: fc.webUrl({ withQueryParameters: true, withFragments: true }) }),
  step('click', { target }, { double: yes, right: yes, modifiers: fc.subarray(['Alt', 'Shift'], { minLength: 1 }) }),
  step('click', { x: fc.nat(999), y: fc.nat(999) }, { target }),
  step('type', { target, text: fc.oneof(text, fc.constant('')) }, { submit: yes }),
  step('select', { target, option: fc.oneof(text, fc.array(text, { minLength: 2, maxLength: 3 })) }),
  step('press', { key: fc.oneof(text, fc.constant('Enter')) }, { target }),
  step('scroll', { direction: fc.constantFrom('up', 'down', 'top') }, { target, pixels: count }),
  step('drag', { from: target, to: target }),
  step('upload', { target, files: fc.array(text, { minLength: 1, maxLength: 3 }) }),
  step('dialog', { response: fc.constantFrom('accept', 'dismiss') }, { text }),
  step('wait', {}, { seconds: count }),
  step('wait', { text }, { gone: yes }),
  step('wait', { target }, { gone: yes }),
  step('expect', { text }, { gone: yes }),
  step('expect', { url: text }),
  step('content', {}, { target }),
  step('snapshot', {}, { scope: target, find: text }),
  step('js', { code: text }),
  step('tabs', { new: text }),
  step('handover', { reason: text }),
);

describe('literal steps', () => {
  const literal = {
    'Click the login button': { action: 'click', target: '"the login button"' },
    'Fill in email field with test@example.com': { action: 'type', target: '"email field"', text: 'test@example.com' },
    'Scroll to the bottom of the page': { action: 'scroll', direction: 'bottom' },
    "Select 'California' from the state dropdown": {
      action: 'select',
      target: '"the state dropdown"',
      option: 'California',
    },
    'Hover over the menu icon': { action: 'hover', target: '"the menu icon"' },
    'Wait for 3 seconds': { action: 'wait', seconds: 3 },
    'Press the Enter key': { action: 'press', key: 'Enter' },
    'Double-click the file icon': { action: 'click', target: '"the file icon"', double: true },
    'click button "Delete" in "Alice" #2': { action: 'click', target: 'button "Delete" in "Alice" #2' },
    'click the “Save” button.': { action: 'click', target: 'button "Save"' },
    "fill Name with Pat O'Brien Jr.": { action: 'type', target: '"Name"', text: "Pat O'Brien Jr." },
    'upload "C:\\new\\table.csv" to Data': { action: 'upload', target: '"Data"', files: ['C:\\new\\table.csv'] },
    '# it\'s a "comment\r\ngo to example.com/a.\r\n': { action: 'navigate', url: 'example.com/a' },
  };
  for (const [goal, expected] of Object.entries(literal)) {
    it(`reads ${JSON.stringify(goal)}`, () => assert.deepEqual(parseLiteralGoal(goal).steps, [expected]));
  }

  it('leaves all that could be misread to the model', () => {
    const goals = [
      'Go to google and search praisonai',
      'go to example.com and find the price',
      'go to example.com; find the price',
      'fill Email with my email',
      'fill Name with a random name',
      'fill Name with Ada and click Register',
      'fill Name with Ada, Email with ada@example.com',
      'fill Name with Ada. Click Register',
      'click Next then click Done',
      'check if the mug is in stock',
      'press the login button',
      'click "Unclosed',
      'click',
    ];
    assert.deepEqual(
      goals.filter((goal) => parseLiteralGoal(goal).literal),
      [],
    );
  });

  it('reads back whatever it writes', () => {
    const joined = fc.tuple(
      fc.array(anyStep, { minLength: 1, maxLength: 4 }),
      fc.constantFrom('; ', ';', '\n', '\r\n'),
    );
    const readsBack = ([steps, separator]) =>
      assert.deepEqual(parseLiteralGoal(steps.map(formatStep).join(separator)).steps, steps);
    fc.assert(fc.property(joined, readsBack), SEEDED);
  });

  it('takes any text without throwing, and keeps the meaning of what it accepts', () => {
    const goal = fc.tuple(fc.constantFrom('click ', 'fill ', 'select ', 'expect ', 'drag ', 'press ', ''), text);
    const isStable = ([verb, rest]) => {
      const { steps } = parseLiteralGoal(verb + rest);
      if (steps) assert.deepEqual(parseLiteralGoal(steps.map(formatStep).join('\n')).steps, steps);
    };
    fc.assert(fc.property(goal, isStable), SEEDED);
  });
});
