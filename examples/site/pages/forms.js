import { alert, choice, collecting, each, field, form, hidden, links, radios, status, text } from '../layout.js';

const DIRECTORY = {
  '/signup': 'Sign up',
  '/username': 'Choose a username',
  '/contact': 'Contact us',
  '/visit': 'Book a visit',
  '/return': 'Return an item',
  '/newsletter': 'Newsletter',
  '/customers': 'Customers',
  '/currency': 'Currency',
  '/feedback': 'Feedback',
  '/gift': 'Gift cards',
  '/board': 'Work board',
  '/invoices': 'Invoices',
  '/report': 'Sales report',
  '/warranty': 'Warranty',
  '/reviews': 'Reviews',
};

const usernamePage = (notice = '') => ({
  title: 'Choose a username',
  body: notice + form('/username', 'Reserve', field('Username', 'username')),
});
const returnPage = (step, body) => ({ title: `Return an item: step ${step} of 3`, body });
const carried = (fields) => each(['item', 'reason'], (name) => (fields[name] ? hidden(name, fields[name]) : ''));

export const forms = {
  'GET /': () => ({
    title: 'Welcome to Maple Goods',
    body: `<p>A made-up shop to try things on.</p><ul class=tiles>${each(links(DIRECTORY), (link) => `<li>${link}`)}</ul>`,
  }),
  ...collecting('/signup', 'registrations', {
    title: 'Create your account',
    body: form(
      '/signup',
      'Register',
      field('Name', 'name'),
      field('Email', 'email', 'type=email'),
      choice('Plan', 'plan', ['Free', 'Pro', 'Team']),
      '<label><input type=checkbox required> Accept terms</label>',
    ),
    thanks: ({ name, plan }) => `Thank you, ${name}. You are on the ${plan} plan.`,
  }),
  ...collecting('/contact', 'messages', {
    title: 'Contact us',
    body: form(
      '/contact',
      'Send',
      radios('Topic', 'topic', ['Delivery', 'Billing', 'Other']),
      '<label>Message <textarea name=message required></textarea></label>',
    ),
    thanks: () => 'Your message was sent.',
  }),
  ...collecting('/visit', 'bookings', {
    title: 'Book a visit to the workshop',
    body: form(
      '/visit',
      'Book',
      field('Date', 'date', 'type=date'),
      choice('Time', 'time', ['10:00', '12:30', '15:00']),
      field('Guests', 'guests', 'type=number min=1 max=8 value=1'),
    ),
    thanks: ({ date, time, guests }) => `Booked for ${guests} on ${date} at ${time}.`,
  }),

  'GET /username': () => usernamePage(),
  'POST /username': ({ state, fields: { username } }) => {
    if (username === 'ada') return usernamePage(alert(`That name is taken. ${state.codes.username} is free.`));
    state.usernames.push(username);
    return usernamePage(status(`${username} is yours.`));
  },

  'GET /return': () =>
    returnPage(1, form('/return/reason', 'Continue', choice('Item', 'item', ['Cushion', 'Desk lamp']))),
  'POST /return/reason': ({ fields }) =>
    returnPage(
      2,
      form('/return/review', 'Continue', carried(fields), radios('Reason', 'reason', ['Too small', 'Damaged'])),
    ),
  'POST /return/review': ({ fields }) =>
    returnPage(
      3,
      form('/return', 'Confirm return', carried(fields), `<p>${text(fields.item)}: ${text(fields.reason)}</p>`),
    ),
  'POST /return': ({ state, fields }) => {
    state.returns.push(fields);
    return { title: 'Return an item', body: status('Your return is registered.') };
  },

  'GET /newsletter': ({ state }) => {
    const question = `<dialog aria-label=Cookies><p>May we use cookies for advertising?</p><form method=post action=/cookies>
<button name=choice value=accepted>Accept all</button> <button name=choice value=rejected>Reject all</button></form></dialog>
<script>document.querySelector('dialog').showModal()</script>`;
    const body = form('/newsletter', 'Subscribe', field('Email', 'email', 'type=email'));
    return { title: 'Newsletter', body: state.cookieChoice ? body : body + question };
  },
  'POST /cookies': ({ state, fields }) => {
    state.cookieChoice = fields.choice;
    return { redirect: '/newsletter' };
  },
  'POST /newsletter': ({ state, fields }) => {
    state.subscribers.push(fields.email);
    return { title: 'Newsletter', body: status('You are subscribed.') };
  },
};
