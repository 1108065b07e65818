import { form, hidden, paged, table } from '../layout.js';

const PAGE_SIZE = 10;

function actionsFor({ id, name, suspended }, page) {
  const which = hidden('id', id) + hidden('page', page);
  return `${form('/customers/suspend', suspended ? 'Restore' : 'Suspend', which)}
<form method=post action=/customers/delete onsubmit="return confirm('Delete ${name}?')">${which}<button>Delete</button></form>`;
}

const backTo = ({ page }) => ({ redirect: `/customers?page=${Number(page)}` });

export const customers = {
  'GET /customers': ({ state, fields }) => {
    const { items, pager } = paged(state.customers, PAGE_SIZE, fields);
    const rows = items.map((customer) => [
      customer.name,
      customer.city,
      customer.number,
      customer.suspended ? 'Suspended' : 'Active',
      actionsFor(customer, fields.page ?? 1),
    ]);
    return { title: 'Customers', body: table(['Name', 'City', 'Customer number', 'Status', ''], rows) + pager };
  },
  'POST /customers/suspend': ({ state, fields }) => {
    const customer = state.customers.find(({ id }) => id === Number(fields.id));
    customer.suspended = !customer.suspended;
    return backTo(fields);
  },
  'POST /customers/delete': ({ state, fields }) => {
    state.customers = state.customers.filter(({ id }) => id !== Number(fields.id));
    return backTo(fields);
  },
};
