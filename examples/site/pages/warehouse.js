// Long, dull jobs: many pages to read, and many records to change.
import { each, field, form, hidden, links, paged, status, table, text } from '../layout.js';

const PAGE_SIZE = 10;
const SECTIONS = {
  '/warehouse': 'Parts',
  '/warehouse/order': 'Order a part',
  '/warehouse/delivery': 'Delivery note',
  '/warehouse/invoice': 'Invoice',
  '/warehouse/tickets': 'Tickets',
  '/warehouse/audit': 'Audit',
  '/warehouse/log': 'Night log',
};

const page = (title, ...parts) => ({ title, body: `<nav>${links(SECTIONS).join(' · ')}</nav>${parts.join('')}` });
const partOf = ({ state, fields }) => state.parts.find(({ code }) => code === fields.code);
const linkTo = (path, code, name) => `<a href="/warehouse/${path}?code=${code}">${name}</a>`;
const lines = (list) => table(['Part', 'Quantity'], Object.entries(list));

/** A form that is shown again after each submission, which `save` takes and words. */
function desk(path, title, body, save) {
  return {
    [`GET ${path}`]: ({ state }) => page(title, body(state)),
    [`POST ${path}`]: (request) => page(title, status(save(request)), body(request.state)),
  };
}

export const warehouse = {
  'GET /warehouse': ({ state, fields }) => {
    const { items, pager } = paged(state.parts, PAGE_SIZE, fields);
    const rows = items.map(({ code, supplier, stock, shelf }) => [
      linkTo('part', code, code),
      supplier,
      stock,
      text(shelf),
      linkTo('edit', code, 'Edit'),
    ]);
    return page('Parts', table(['Part', 'Supplier', 'In stock', 'Shelf', ''], rows), pager);
  },
  'GET /warehouse/part': (request) => {
    const { code, price, weight } = partOf(request);
    return page(`Part ${code}`, `<p>Price: $${price}, weight: ${weight} g<p>${linkTo('edit', code, 'Edit')}`);
  },
  'GET /warehouse/edit': (request) => {
    const { code, stock, price, shelf } = partOf(request);
    const inputs = [
      field('In stock', 'stock', `type=number value=${stock}`),
      field('Price', 'price', `type=number value=${price}`),
      field('Shelf', 'shelf', `value="${text(shelf)}"`),
    ];
    return page(`Edit ${code}`, form('/warehouse/edit', 'Save', hidden('code', code), ...inputs));
  },
  'POST /warehouse/edit': (request) => {
    const { stock, price, shelf } = request.fields;
    Object.assign(partOf(request), { stock: Number(stock), price: Number(price), shelf });
    return { redirect: '/warehouse' };
  },
  ...desk(
    '/warehouse/order',
    'Order a part',
    () => form('/warehouse/order', 'Add to list', field('Part', 'code'), field('Quantity', 'quantity', 'type=number')),
    ({ state, fields: { code, quantity } }) => {
      state.purchases[code] = (state.purchases[code] ?? 0) + Number(quantity);
      return `Added ${quantity} of ${code}`;
    },
  ),
  'GET /warehouse/delivery': ({ state }) => page('Delivery note', lines(state.delivery)),
  ...desk(
    '/warehouse/invoice',
    'Invoice',
    ({ invoice }) => lines(invoice) + form('/warehouse/invoice', 'Dispute', field('Part to dispute', 'code')),
    ({ state, fields: { code } }) => {
      state.disputes[code] = true;
      return `Disputed ${code}`;
    },
  ),
  'GET /warehouse/tickets': ({ state }) => {
    const close = (id) =>
      `<button onclick="post('/warehouse/tickets', { id: '${id}' }).then(() => this.replaceWith('Closed'))">Close</button>`;
    const rows = state.tickets.map(({ id, from, closed }) => [id, from, closed ? 'Closed' : close(id)]);
    return page('Tickets', table(['Ticket', 'From', ''], rows));
  },
  'POST /warehouse/tickets': ({ state, fields }) => {
    state.tickets.find(({ id }) => id === fields.id).closed = true;
    return page('Tickets');
  },
  ...desk(
    '/warehouse/audit',
    'Audit',
    () => form('/warehouse/audit', 'File', field('Figure', 'figure', 'type=number')),
    ({ state, fields }) => `Filed as entry ${state.audits.push(Number(fields.figure))}`,
  ),
  'GET /warehouse/log': ({ state, fields }) => {
    const { items, pager } = paged(state.nightLog, 1, fields);
    return page(
      'Night log',
      each(items, (count) => `<p>${count} crates left the yard on this night.`),
      pager,
    );
  },
};
