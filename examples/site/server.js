// A small shop on loopback, for `npm start`, the examples and the built-in benchmark.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { layout } from './layout.js';
import { account } from './pages/account.js';
import { customers } from './pages/customers.js';
import { forms } from './pages/forms.js';
import { shop } from './pages/shop.js';
import { warehouse } from './pages/warehouse.js';
import { widgets } from './pages/widgets.js';
import { createState } from './state.js';

export const EXAMPLE_GOAL =
  'click "Sign up"; fill Name with Ada Lovelace; fill Email with ada@example.com; select Pro from Plan; ' +
  'check Accept terms; click "Register"; expect "Thank you, Ada Lovelace"';

/** By method and path. Each gets `{ state, fields }` and gives `{ title, body, bare? }` or `{ redirect }`. */
const ROUTES = new Map(Object.entries({ ...forms, ...shop, ...account, ...customers, ...widgets, ...warehouse }));

async function answer(request, response, state) {
  const url = new URL(request.url, 'http://site');
  const route = ROUTES.get(`${request.method} ${url.pathname}`);
  if (!route) return response.writeHead(url.pathname === '/favicon.ico' ? 204 : 404).end();
  const given = request.method === 'POST' ? new URLSearchParams(await text(request)) : url.searchParams;
  const fields = Object.fromEntries([...given].map(([name, value]) => [name, value.trim()]));
  const page = route({ state, fields });
  if (page.redirect) return response.writeHead(303, { location: page.redirect }).end();
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' });
  response.end(layout(page));
}

/** Starts a copy of the site with a state of its own. All that visitors do to it shows in `state`. */
export async function startExampleSite(port = 0) {
  const state = createState();
  const server = createServer((request, response) => {
    answer(request, response, state).catch(() => response.writeHead(400).end());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    state,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
