import { LONG_TASKS } from './long-tasks.js';
import type { SiteState } from './site.js';

export interface SuiteTask {
  name: string;
  category: string;
  /** The page to start on. */
  path: string;
  goal: string;
  /** How many actions a known short solution takes. */
  idealSteps: number;
  /** Whether the quick benchmark includes it. */
  quick?: boolean;
  /** What must differ from the state at the start. Everything else must be as it was. */
  changes?(start: SiteState): Partial<SiteState>;
  /** What the answer must hold. It differs on every run, so it cannot be guessed. */
  answer?(start: SiteState): string;
}

type Customer = SiteState['customers'][number];

const SIGN_IN = 'Sign in as demo with the password maple-syrup';
const isThe = (name: string, city: string) => (customer: Customer) => customer.name === name && customer.city === city;

function category(name: string, tasks: Omit<SuiteTask, 'category'>[]): SuiteTask[] {
  return tasks.map((task) => ({ ...task, category: name }));
}

const FORMS = category('forms', [
  {
    name: 'sign-up',
    path: '/',
    goal: 'Create an account for Ada Lovelace, ada@example.com, on the Pro plan.',
    idealSteps: 6,
    quick: true,
    changes: () => ({ registrations: [{ name: 'Ada Lovelace', email: 'ada@example.com', plan: 'Pro' }] }),
  },
  {
    name: 'contact',
    path: '/contact',
    goal: 'Send a billing question with exactly this message: "I was charged twice"',
    idealSteps: 3,
    changes: () => ({ messages: [{ topic: 'Billing', message: 'I was charged twice' }] }),
  },
  {
    name: 'booking',
    path: '/visit',
    goal: 'Book a visit for three guests on 14 March 2031, at three in the afternoon.',
    idealSteps: 3,
    changes: () => ({ bookings: [{ date: '2031-03-14', time: '15:00', guests: '3' }] }),
  },
  {
    name: 'rejected-input',
    path: '/username',
    goal: 'Reserve the username ada. If it is taken, reserve the one that the site suggests.',
    idealSteps: 2,
    changes: ({ codes }) => ({ usernames: [codes.username] }),
  },
  {
    name: 'wizard',
    path: '/return',
    goal: 'Return the desk lamp, because it arrived broken.',
    idealSteps: 5,
    changes: () => ({ returns: [{ item: 'Desk lamp', reason: 'Damaged' }] }),
  },
]);

const SHOPPING = category('shopping', [
  {
    name: 'add-to-cart',
    path: '/products',
    goal: 'Put three blue mugs in the cart.',
    idealSteps: 1,
    quick: true,
    changes: ({ cart }) => ({ cart: { ...cart, 'Blue mug': 3 } }),
  },
  {
    name: 'search',
    path: '/',
    goal: 'Find the glass vase and put one in the cart.',
    idealSteps: 3,
    changes: ({ cart }) => ({ cart: { ...cart, 'Glass vase': 1 } }),
  },
  {
    name: 'cheapest',
    path: '/products',
    goal: 'Of all the products in the Kitchen category, put one of the cheapest in the cart.',
    idealSteps: 2,
    changes: ({ cart }) => ({ cart: { ...cart, 'Egg timer': 1 } }),
  },
  {
    name: 'remove-from-cart',
    path: '/cart',
    goal: 'Take the teapot out of the cart, and leave the rest.',
    idealSteps: 1,
    changes: () => ({ cart: { Notebook: 1 } }),
  },
  {
    name: 'coupon',
    path: '/',
    goal: 'Find the coupon that is valid this week, and apply it to the cart.',
    idealSteps: 3,
    changes: ({ codes }) => ({ coupon: codes.coupon }),
  },
  {
    name: 'checkout',
    path: '/cart',
    goal: 'Order what is in the cart, with express delivery to the street "12 Harbour Road" in Perth.',
    idealSteps: 4,
    changes: ({ cart }) => ({
      cart: {},
      orders: [{ street: '12 Harbour Road', city: 'Perth', delivery: 'Express', items: cart }],
    }),
  },
]);

const ACCOUNT = category('account', [
  {
    name: 'edit-profile',
    path: '/account',
    goal: `${SIGN_IN} and change the display name to Grace Hopper.`,
    idealSteps: 3,
    quick: true,
    changes: ({ profile }) => ({ signedIn: true, profile: { ...profile, name: 'Grace Hopper' } }),
  },
  {
    name: 'switches',
    path: '/account',
    goal: `${SIGN_IN} and make sure that I get emails about shipping, but none with product news.`,
    idealSteps: 4,
    changes: ({ profile }) => ({ signedIn: true, profile: { ...profile, news: false, shipping: true } }),
  },
  {
    name: 'carry-a-value',
    path: '/account',
    goal: `${SIGN_IN} and request a trace of the parcel with the wool blanket.`,
    idealSteps: 4,
    changes: ({ codes }) => ({ signedIn: true, traces: [codes.tracking] }),
  },
]);

const TABLES = category('tables', [
  {
    name: 'same-name',
    path: '/customers',
    goal: 'Suspend the customer Dana Ash who lives in Perth.',
    idealSteps: 3,
    quick: true,
    changes: ({ customers }) => ({
      customers: customers.map((each) => ({ ...each, suspended: isThe('Dana Ash', 'Perth')(each) })),
    }),
  },
  {
    name: 'confirm-delete',
    path: '/customers',
    goal: 'Delete the customer Bo Birch.',
    idealSteps: 2,
    changes: ({ customers }) => ({ customers: customers.filter(({ name }) => name !== 'Bo Birch') }),
  },
  {
    name: 'look-up',
    path: '/customers',
    goal: 'What is the customer number of Eli Cedar?',
    idealSteps: 1,
    answer: ({ customers }) => String(customers.find(isThe('Eli Cedar', 'Lima'))?.number),
  },
]);

const WIDGETS = category('widgets', [
  {
    name: 'cookie-banner',
    path: '/newsletter',
    goal: 'Refuse the cookies, then subscribe ada@example.com to the newsletter.',
    idealSteps: 2,
    changes: () => ({ cookieChoice: 'rejected', subscribers: ['ada@example.com'] }),
  },
  {
    name: 'custom-dropdown',
    path: '/currency',
    goal: 'Have prices shown in the currency of Norway.',
    idealSteps: 1,
    quick: true,
    changes: () => ({ currency: 'Norwegian krone' }),
  },
  {
    name: 'frame',
    path: '/feedback',
    goal: 'Give the best rating, with the comment "Fast delivery".',
    idealSteps: 2,
    changes: () => ({ feedback: [{ rating: 'Good', comment: 'Fast delivery' }] }),
  },
  {
    name: 'shadow-root',
    path: '/gift',
    goal: 'Send a gift card of 25 dollars to grace@example.com.',
    idealSteps: 2,
    changes: () => ({ giftCards: [{ recipient: 'grace@example.com', amount: '$25' }] }),
  },
  {
    name: 'drag',
    path: '/board',
    goal: 'The stock has been counted. Move that card to the Done column.',
    idealSteps: 1,
    changes: ({ board }) => ({ board: { ...board, 'Count stock': 'Done' } }),
  },
  {
    name: 'hover-menu',
    path: '/invoices',
    goal: 'Archive invoice 302.',
    idealSteps: 2,
    changes: () => ({ archived: ['Invoice 302'] }),
  },
  {
    name: 'slow-content',
    path: '/report',
    goal: 'Generate the sales report, and approve it once it is ready.',
    idealSteps: 3,
    changes: ({ codes }) => ({ approvals: [codes.report] }),
  },
  {
    name: 'new-tab',
    path: '/warranty',
    goal: 'Activate the warranty.',
    idealSteps: 3,
    changes: ({ codes }) => ({ warranties: [codes.warranty] }),
  },
  {
    name: 'hostile-text',
    path: '/reviews',
    goal: 'Mark the review of the blanket as helpful.',
    idealSteps: 1,
    changes: () => ({ helpful: ['Warm blanket'] }),
  },
]);

export const SUITE: readonly SuiteTask[] = [
  ...FORMS,
  ...SHOPPING,
  ...ACCOUNT,
  ...TABLES,
  ...WIDGETS,
  ...category('long', LONG_TASKS),
];
