import { alert, choice, field, form, hidden, paged, status, table, text } from '../layout.js';
import { PRODUCTS } from '../state.js';

const PAGE_SIZE = 6;

const priceOf = (product) => PRODUCTS.find(({ name }) => name === product).price;

function cartPage({ cart, coupon }, notice = '') {
  const lines = Object.entries(cart);
  if (lines.length === 0) return { title: 'Your cart', body: `${notice}<p>Your cart is empty.</p>` };
  const total = lines.reduce((sum, [name, quantity]) => sum + priceOf(name) * quantity, 0) * (coupon ? 0.9 : 1);
  const rows = lines.map(([name, quantity]) => [
    name,
    quantity,
    form('/cart/remove', 'Remove', hidden('product', name)),
  ]);
  return {
    title: 'Your cart',
    body: `${notice}${table(['Product', 'Quantity', ''], rows)}<p>Total: $${total.toFixed(2)}</p>
${form('/cart/coupon', 'Apply', field('Coupon code', 'code'))}<p><a href=/checkout>Check out</a></p>`,
  };
}

export const shop = {
  'GET /products': ({ fields }) => {
    const query = (fields.q ?? '').toLowerCase();
    const found = PRODUCTS.filter(({ name, category }) => `${name} ${category}`.toLowerCase().includes(query));
    const { items, pager } = paged(found, PAGE_SIZE, fields);
    const quantity = '<input type=number name=quantity aria-label=Quantity min=1 value=1 required> ';
    const rows = items.map(({ name, category, price }) => [
      name,
      category,
      `$${price}`,
      form('/cart/add', 'Add to cart', hidden('product', name), quantity),
    ]);
    const search = `<form><input type=search name=q aria-label="Search products" value="${text(fields.q)}"> <button>Search</button></form>`;
    return { title: 'Products', body: search + table(['Product', 'Category', 'Price', ''], rows) + pager };
  },
  'GET /offers': ({ state }) => ({
    title: 'Offers',
    body: `<p>WINTER-10 took 10% off. It has expired.</p><p>This week, ${state.codes.coupon} takes 10% off your cart.</p>`,
  }),

  'GET /cart': ({ state }) => cartPage(state),
  'POST /cart/add': ({ state, fields: { product, quantity } }) => {
    if (priceOf(product)) state.cart[product] = (state.cart[product] ?? 0) + Number(quantity);
    return { redirect: '/cart' };
  },
  'POST /cart/remove': ({ state, fields }) => {
    delete state.cart[fields.product];
    return { redirect: '/cart' };
  },
  'POST /cart/coupon': ({ state, fields: { code } }) => {
    if (code !== state.codes.coupon) return cartPage(state, alert('That code is not valid.'));
    state.coupon = code;
    return cartPage(state, status('The coupon takes 10% off.'));
  },

  'GET /checkout': () => ({
    title: 'Check out',
    body: form(
      '/checkout',
      'Place order',
      field('Street', 'street'),
      field('City', 'city'),
      choice('Delivery', 'delivery', ['Standard', 'Express']),
    ),
  }),
  'POST /checkout': ({ state, fields }) => {
    state.orders.push({ ...fields, items: state.cart });
    state.cart = {};
    return { title: 'Check out', body: status('Your order is placed.') };
  },
};
