// Tasks with many pages or many edits. Their figures differ on every run.
import type { SiteState } from './site.js';
import type { SuiteTask } from './suite.js';

type Part = SiteState['parts'][number];

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);
const ordering = (parts: Part[], quantity: number): Partial<SiteState> => ({
  purchases: Object.fromEntries(parts.map(({ code }) => [code, quantity])),
});
const editing =
  (edit: (part: Part, start: SiteState) => Partial<Part> | false) =>
  (start: SiteState): Partial<SiteState> => ({ parts: start.parts.map((part) => ({ ...part, ...edit(part, start) })) });

export const LONG_TASKS: Omit<SuiteTask, 'category'>[] = [
  {
    name: 'cheapest-of-30',
    path: '/warehouse',
    goal: 'Of all 30 parts, order one of the cheapest.',
    idealSteps: 63,
    changes: ({ parts }) => ordering(parts.toSorted((a, b) => a.price - b.price).slice(0, 1), 1),
  },
  {
    name: 'total-stock',
    path: '/warehouse',
    goal: 'Add up the stock of all the parts, and file the total as an audit figure.',
    idealSteps: 4,
    changes: ({ parts }) => ({ audits: [sum(parts.map(({ stock }) => stock))] }),
  },
  {
    name: 'reorder-low-stock',
    path: '/warehouse',
    goal: 'Order 25 of each part that has fewer than 10 in stock.',
    idealSteps: 15,
    changes: ({ parts }) =>
      ordering(
        parts.filter(({ stock }) => stock < 10),
        25,
      ),
  },
  {
    name: 'close-tickets',
    path: '/warehouse/tickets',
    goal: 'Close every ticket from Northwind, and no other.',
    idealSteps: 20,
    changes: ({ tickets }) => ({ tickets: tickets.map((each) => ({ ...each, closed: each.from === 'Northwind' })) }),
  },
  {
    name: 'move-shelf',
    path: '/warehouse',
    goal: 'Move the parts P-101 to P-110 to shelf Z.',
    idealSteps: 20,
    changes: editing(({ code }) => code <= 'P-110' && { shelf: 'Z' }),
  },
  {
    name: 'book-delivery',
    path: '/warehouse',
    goal: 'Add the quantities on the delivery note to the stock of those parts.',
    idealSteps: 19,
    changes: editing(({ code, stock }, { delivery }) => ({ stock: stock + (delivery[code] ?? 0) })),
  },
  {
    name: 'raise-prices',
    path: '/warehouse',
    goal: 'Raise the price of each part from Contoso by 2 dollars.',
    idealSteps: 26,
    changes: editing(({ supplier, price }) => supplier === 'Contoso' && { price: price + 2 }),
  },
  {
    name: 'reconcile',
    path: '/warehouse/delivery',
    goal: 'Dispute each part whose quantity on the invoice is not the one on the delivery note.',
    idealSteps: 4,
    changes: ({ delivery, invoice }) => ({
      disputes: Object.fromEntries(
        Object.keys(invoice).flatMap((code) => (invoice[code] === delivery[code] ? [] : [[code, true]])),
      ),
    }),
  },
  {
    name: 'night-log',
    path: '/warehouse/log',
    goal: 'How many crates left the yard over all the nights of the log? File that as an audit figure.',
    idealSteps: 16,
    changes: ({ nightLog }) => ({ audits: [sum(nightLog)] }),
  },
  {
    name: 'heaviest-delivered',
    path: '/warehouse/delivery',
    goal: 'Of the parts on the delivery note, order 3 of the heaviest.',
    idealSteps: 19,
    changes: ({ parts, delivery }) =>
      ordering(
        parts
          .filter(({ code }) => code in delivery)
          .sort((a, b) => b.weight - a.weight)
          .slice(0, 1),
        3,
      ),
  },
];
