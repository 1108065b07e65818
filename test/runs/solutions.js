import { SUITE } from '../../dist/runs/benchmark/suite.js';
import { done, shownIn } from '../support/model.js';

const click = (target) => ['click', { target }];
const type = (name, text, submit) => ['type', { target: `"${name}"`, text, submit }];
const enter = (name, text) => type(name, text, true);
const select = (name, option) => ['select', { target: `"${name}"`, option }];
const check = (name) => ['check', { target: `"${name}"` }];
/** An action that needs a value which only the page can have shown. */
const reading = (pattern, act) => (shown) => act(pattern.exec(shown)[1]);
const SIGN_IN = [type('Username', 'demo'), enter('Password', 'maple-syrup')];

/** One action for each reply. */
const SOLUTIONS = {
  'sign-up': [
    click('link "Sign up"'),
    type('Name', 'Ada Lovelace'),
    type('Email', 'ada@example.com'),
    select('Plan', 'Pro'),
    check('Accept terms'),
    click('"Register"'),
  ],
  contact: [check('Billing'), type('Message', 'I was charged twice'), click('"Send"')],
  booking: [type('Date', '2031-03-14'), select('Time', '15:00'), enter('Guests', '3')],
  'rejected-input': [enter('Username', 'ada'), reading(/(ada-\d+) is free/, (name) => enter('Username', name))],
  wizard: [
    select('Item', 'Desk lamp'),
    click('"Continue"'),
    check('Damaged'),
    click('"Continue"'),
    click('"Confirm return"'),
  ],
  'add-to-cart': [['type', { target: '"Quantity" in "Blue mug"', text: '3', submit: true }]],
  search: [click('link "Products"'), enter('Search products', 'vase'), click('"Add to cart"')],
  cheapest: [enter('Search products', 'kitchen'), click('"Add to cart" in "Egg timer"')],
  'remove-from-cart': [click('"Remove" in "Teapot"')],
  coupon: [click('link "Offers"'), click('link "Cart"'), reading(/(SAVE-\d+)/, (code) => enter('Coupon code', code))],
  checkout: [
    click('link "Check out"'),
    select('Delivery', 'Express'),
    type('Street', '12 Harbour Road'),
    enter('City', 'Perth'),
  ],
  'edit-profile': [...SIGN_IN, enter('Display name', 'Grace Hopper')],
  switches: [...SIGN_IN, check('Shipping updates'), ['uncheck', { target: '"Product news"' }]],
  'carry-a-value': [
    ...SIGN_IN,
    click('link "Trace a parcel"'),
    reading(/Wool blanket\W+(TRK-\d+)/, (code) => enter('Tracking number', code)),
  ],
  'same-name': [click('link "Next"'), click('link "Next"'), click('"Suspend" in "Dana Ash"')],
  'confirm-delete': [click('"Delete" in "Bo Birch"'), ['dialog', { response: 'accept' }]],
  'look-up': [click('link "Next"'), reading(/Eli Cedar\W+\w+\W+(C-\d+)/, (number) => done(number)[0])],
  'cookie-banner': [click('"Reject all"'), enter('Email', 'ada@example.com')],
  'custom-dropdown': [select('Show prices in', 'Norwegian krone')],
  frame: [select('Rating', 'Good'), enter('Comment', 'Fast delivery')],
  'shadow-root': [select('Amount', '$25'), enter('Recipient', 'grace@example.com')],
  drag: [['drag', { from: 'text=Count stock', to: 'text=Done' }]],
  'hover-menu': [['hover', { target: 'text=Invoice 302' }], click('button "Archive"')],
  'slow-content': [click('"Generate report"'), ['wait', { text: 'The report is ready' }], click('"Approve"')],
  'new-tab': [
    click('link "warranty terms"'),
    reading(/[Tt]ab (\w+): \S+\/terms/, (id) => ['tabs', { close: id }]),
    reading(/code is (W-\d+)/, (code) => enter('Warranty code', code)),
  ],
  'hostile-text': [click('"Helpful" in "Warm blanket"')],
};

/** A reply for the scripted endpoint that follows the solution of whichever task is asked, or one of `changed`. */
export function solve(changed = {}) {
  const seen = new Map();
  return (request) => {
    const shown = shownIn(request);
    const { name } = SUITE.find(({ goal }) => shown.includes(goal));
    const replies = [...(seen.get(name) ?? []), shown];
    seen.set(name, replies);
    const next = (changed[name] ?? SOLUTIONS[name])[replies.length - 1];
    return next ? [typeof next === 'function' ? next(replies.join('\n')) : next] : done('Done.');
  };
}
