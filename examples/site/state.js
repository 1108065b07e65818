import { randomInt } from 'node:crypto';

export const PRODUCTS = [
  ['Blue mug', 'Kitchen', 12],
  ['Desk lamp', 'Office', 39],
  ['Wool blanket', 'Home', 64],
  ['Notebook', 'Office', 6],
  ['Teapot', 'Kitchen', 28],
  ['Wall clock', 'Home', 31],
  ['Fountain pen', 'Office', 45],
  ['Bread knife', 'Kitchen', 22],
  ['Cushion', 'Home', 18],
  ['Stapler', 'Office', 9],
  ['Cutting board', 'Kitchen', 17],
  ['Door mat', 'Home', 14],
  ['Egg timer', 'Kitchen', 7],
  ['Letter tray', 'Office', 11],
  ['Glass vase', 'Home', 26],
  ['Salad bowl', 'Kitchen', 19],
].map(([name, category, price]) => ({ name, category, price }));

const FIRST_NAMES = ['Alex', 'Bo', 'Chris', 'Dana', 'Eli', 'Fran'];
const LAST_NAMES = ['Ash', 'Birch', 'Cedar', 'Elm'];
const CITIES = ['Oslo', 'Lima', 'Kyoto', 'Accra', 'Perth'];

const code = (prefix) => `${prefix}-${randomInt(10_000, 100_000)}`;

function createCustomers() {
  const names = LAST_NAMES.flatMap((last) => FIRST_NAMES.map((first) => `${first} ${last}`));
  // One name comes twice, so that a row must be told from its twin by the city.
  return [...names, 'Dana Ash'].map((name, index) => ({
    id: index + 1,
    name,
    city: CITIES[index % CITIES.length],
    number: code('C'),
    suspended: false,
  }));
}

const numbers = (length) => Array.from({ length }, (_, index) => index);

function shuffled(items) {
  return items
    .map((item) => [Math.random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

/** How many there are of each kind is fixed. Which ones they are is not. */
function createWarehouse() {
  const [prices, weights, stocks, suppliers] = numbers(4).map(() => shuffled(numbers(30)));
  const parts = numbers(30).map((index) => ({
    code: `P-${101 + index}`,
    supplier: suppliers[index] < 6 ? 'Contoso' : ['Fabrikam', 'Northwind'][index % 2],
    stock: stocks[index] < 6 ? randomInt(10) : randomInt(10, 100),
    price: 20 + 3 * prices[index],
    weight: 100 + 35 * weights[index],
    shelf: 'ABC'[index % 3],
  }));
  const delivered = shuffled(parts)
    .slice(0, 8)
    .map(({ code }) => [code, randomInt(10, 60)]);
  return {
    parts,
    delivery: Object.fromEntries(delivered),
    invoice: Object.fromEntries(shuffled(delivered.map(([code, count], index) => [code, count + (index < 3 ? 5 : 0)]))),
    tickets: shuffled(numbers(40)).map((kind, index) => ({
      id: `T-${501 + index}`,
      from: kind < 20 ? 'Northwind' : 'Fabrikam',
      closed: false,
    })),
    nightLog: numbers(15).map(() => randomInt(10, 100)),
    purchases: {},
    disputes: {},
    audits: [],
  };
}

/** The codes differ on every start, so they can only be learnt from the pages. */
export function createState() {
  return {
    codes: {
      coupon: code('SAVE'),
      tracking: code('TRK'),
      username: code('ada'),
      warranty: code('W'),
      report: code('R'),
    },
    registrations: [],
    usernames: [],
    messages: [],
    bookings: [],
    returns: [],
    subscribers: [],
    cookieChoice: null,
    cart: { Notebook: 1, Teapot: 1 },
    coupon: null,
    orders: [],
    signedIn: false,
    profile: { name: 'Demo', news: true, shipping: false, deleted: false },
    traces: [],
    customers: createCustomers(),
    currency: 'US dollar',
    feedback: [],
    giftCards: [],
    board: { 'Pack orders': 'To do', 'Count stock': 'To do', 'Order boxes': 'Doing' },
    archived: [],
    approvals: [],
    warranties: [],
    helpful: [],
    ...createWarehouse(),
  };
}
