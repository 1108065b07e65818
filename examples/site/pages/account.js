import { alert, field, form, status, table, text } from '../layout.js';

const signInPage = (notice = '') => ({
  title: 'Sign in',
  body:
    notice + form('/signin', 'Sign in', field('Username', 'username'), field('Password', 'password', 'type=password')),
});

const toggle = (label, name, on) =>
  `<p><button role=switch aria-checked=${on} onclick="this.ariaChecked = this.ariaChecked !== 'true';
post('/account/emails', { name: '${name}', on: this.ariaChecked })">${label}</button></p>`;

function accountPage({ profile, codes }, notice = '') {
  const orders = [
    ['1041', 'Wall clock', 'TRK-00417'],
    ['1042', 'Wool blanket', codes.tracking],
  ];
  return {
    title: 'Your account',
    body: `${notice}${form('/account', 'Save', field('Display name', 'name', `value="${text(profile.name)}"`))}
<h2>Emails</h2>${toggle('Product news', 'news', profile.news)}${toggle('Shipping updates', 'shipping', profile.shipping)}
<h2>Orders</h2>${table(['Order', 'Item', 'Tracking number'], orders)}<p><a href=/trace>Trace a parcel</a></p>`,
  };
}

const signedIn = (route) => (visit) => (visit.state.signedIn ? route(visit) : signInPage());

export const account = {
  'POST /signin': ({ state, fields: { username, password } }) => {
    if (username !== 'demo' || password !== 'maple-syrup') return signInPage(alert('Wrong username or password.'));
    state.signedIn = true;
    return { redirect: '/account' };
  },
  'GET /account': signedIn(({ state }) => accountPage(state)),
  'POST /account': signedIn(({ state, fields }) => {
    state.profile.name = fields.name;
    return accountPage(state, status('Saved.'));
  }),
  'POST /account/emails': signedIn(({ state, fields: { name, on } }) => {
    state.profile[name === 'news' ? 'news' : 'shipping'] = on === 'true';
    return accountPage(state);
  }),
  'GET /trace': signedIn(() => ({
    title: 'Trace a parcel',
    body: form('/trace', 'Request trace', field('Tracking number', 'tracking')),
  })),
  'POST /trace': signedIn(({ state, fields }) => {
    state.traces.push(fields.tracking);
    return { title: 'Trace a parcel', body: status('We will look for it.') };
  }),
};
