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

const go = (url) => ['navigate', { url }];
const NEXT = click('link "Next"');
const allOf = (pattern, shown) => [
  ...new Map([...shown.matchAll(pattern)].map(([, key, ...rest]) => [key, [key, ...rest]])).values(),
];
const partsIn = (shown) =>
  allOf(/link "(P-\d+)"\] \| (\w+) \| (\d+)/g, shown).map(([code, supplier, stock]) => ({
    code,
    supplier,
    stock: Number(stock),
  }));
const linesIn = (shown) => Object.fromEntries(allOf(/^(P-\d+) \| (\d+)$/gm, shown));
const factsIn = (shown) =>
  allOf(/\((P-\d+)\):[\s\S]*?Price: \$(\d+), weight: (\d+)/g, shown).map(([code, price, weight]) => ({
    code,
    price: Number(price),
    weight: Number(weight),
  }));
const sum = (numbers) => numbers.reduce((total, each) => total + Number(each), 0);
const repeat = (items, ...actions) => [
  'repeat',
  { items, actions: actions.map(([action, args]) => ({ action, ...args })) },
];
const lookUp = (codes) => repeat(codes, go('/warehouse/part?code={{item}}'), ['snapshot', { find: 'weight' }]);
const order = (codes, quantity) => repeat(codes, type('Part', '{{item}}'), enter('Quantity', quantity));
const edit = (name, items) => repeat(items, go('/warehouse/edit?code={{code}}'), enter(name, '{{value}}'));
const codesOf = (parts) => parts.map(({ code }) => code);
const codesFrom = (length) => Array.from({ length }, (_, index) => `P-${101 + index}`);
const fromContoso = (shown) => codesOf(partsIn(shown).filter(({ supplier }) => supplier === 'Contoso'));

const LONG_SOLUTIONS = {
  'cheapest-of-30': [
    lookUp(codesFrom(30)),
    go('/warehouse/order'),
    (shown) => order([factsIn(shown).sort((a, b) => a.price - b.price)[0].code], '1'),
  ],
  'total-stock': [
    NEXT,
    NEXT,
    click('link "Audit"'),
    (shown) => enter('Figure', String(sum(partsIn(shown).map(({ stock }) => stock)))),
  ],
  'reorder-low-stock': [
    NEXT,
    NEXT,
    go('/warehouse/order'),
    (shown) => order(codesOf(partsIn(shown).filter(({ stock }) => stock < 10)), '25'),
  ],
  'close-tickets': [(shown) => repeat(allOf(/(T-\d+) \| Northwind/g, shown).flat(), click('"Close" in "{{item}}"'))],
  'move-shelf': [
    edit(
      'Shelf',
      codesFrom(10).map((code) => ({ code, value: 'Z' })),
    ),
  ],
  'book-delivery': [
    NEXT,
    NEXT,
    click('link "Delivery note"'),
    (shown) => {
      const delivered = linesIn(shown);
      const parts = partsIn(shown).filter(({ code }) => code in delivered);
      return edit(
        'In stock',
        parts.map(({ code, stock }) => ({ code, value: sum([stock, delivered[code]]) })),
      );
    },
  ],
  'raise-prices': [
    NEXT,
    NEXT,
    (shown) => lookUp(fromContoso(shown)),
    (shown) =>
      edit(
        'Price',
        factsIn(shown).map(({ code, price }) => ({ code, value: price + 2 })),
      ),
  ],
  reconcile: [
    click('link "Invoice"'),
    (shown) => {
      const [delivered, billed] = [shown.slice(0, shown.indexOf('# Invoice')), shown].map(linesIn);
      return repeat(
        Object.keys(billed).filter((code) => billed[code] !== delivered[code]),
        enter('Part to dispute', '{{item}}'),
      );
    },
  ],
  'night-log': [
    ...Array(14).fill(NEXT),
    click('link "Audit"'),
    (shown) =>
      enter(
        'Figure',
        String(
          sum(
            allOf(
              /page=(\d+)\n(?:.*\n){0,6}?(\d+) crates/g,
              shown.replace('/warehouse/log\n', '/warehouse/log?page=1\n'),
            ).map(([, count]) => count),
          ),
        ),
      ),
  ],
  'heaviest-delivered': [
    (shown) => lookUp(Object.keys(linesIn(shown))),
    go('/warehouse/order'),
    (shown) => order([factsIn(shown).sort((a, b) => b.weight - a.weight)[0].code], '3'),
  ],
};

/** One call for each reply. */
const SOLUTIONS = {
  ...LONG_SOLUTIONS,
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
