import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { installed } from '../support/paths.js';
import { GENERATED } from './pages.js';

const FOLDERS = {
  admin: installed('admin-lte'),
  shoelace: installed('@shoelace-style/shoelace/cdn'),
  swagger: installed('swagger-ui-dist'),
  python: process.env.BENCH_PYTHON_DOCS ?? '/usr/share/doc/python3.11/html',
};

const PATHS = {
  signup: '/signup',
  form: '/admin/pages/forms/general.html',
  big: '/python/library/stdtypes.html',
  widgets: '/admin/pages/forms/advanced.html',
  datatable: '/admin/pages/tables/data.html',
  mailbox: '/admin/pages/mailbox/mailbox.html',
  tutorial: '/python/tutorial/controlflow.html',
  react: '/react',
  components: '/components',
  frames: '/frames',
  table: '/table',
};

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};
/** Whatever a page refers to, the browser asks only this server. */
const POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:";
/** AdminLTE's remote fonts and icons, and its demo script, which raises an alert. */
const UNWANTED = /<link[^>]+href="https:[^>]*>|<script src="[^"]*demo\.js"><\/script>/g;

/** AdminLTE's pages name their libraries under plugins/, which its package leaves to npm. */
function fileOf(folder, parts) {
  if (folder !== 'admin' || parts[0] !== 'plugins') return join(FOLDERS[folder], ...parts);
  const [, name, ...rest] = parts;
  const roots = [name, `${name}/dist`, `@fortawesome/${name}`, name.replace(/^datatables/, 'datatables.net')];
  return [...roots, `${roots.at(-1)}/js`, `${roots.at(-1)}-bs4`]
    .map((root) => installed(join(root, ...rest)))
    .find(existsSync);
}

async function contentOf({ pathname, searchParams }) {
  const [, first, ...rest] = pathname.split('/');
  if (Object.hasOwn(GENERATED, first)) return [TYPES['.html'], GENERATED[first](searchParams)];
  const type = TYPES[extname(pathname)] ?? 'application/octet-stream';
  const file = await readFile(fileOf(first, rest));
  return [type, first === 'admin' && pathname.endsWith('.html') ? String(file).replace(UNWANTED, '') : file];
}

/** Serves every page on loopback. `signups` holds what the sign-up form really submitted, and `visitors` its cookies. */
export async function startSite(port = 0) {
  if (!existsSync(FOLDERS.python)) {
    throw new Error(
      `${FOLDERS.python} is missing. Install python3.11-doc, or set BENCH_PYTHON_DOCS to its html folder.`,
    );
  }
  const signups = [];
  const visitors = new Set();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://site');
    if (url.pathname === '/favicon.ico') return response.writeHead(204).end();
    const { cookie } = request.headers;
    if (url.pathname === '/signup' && !cookie) response.setHeader('set-cookie', `visitor=${crypto.randomUUID()}`);
    if (url.pathname === '/welcome') {
      signups.push([...url.searchParams.values()].join(' / '));
      if (cookie) visitors.add(cookie);
    }
    try {
      const [type, body] = await contentOf(url);
      response.writeHead(200, { 'content-type': type, 'content-security-policy': POLICY }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    urls: Object.fromEntries(Object.entries(PATHS).map(([name, path]) => [name, origin + path])),
    signups,
    visitors,
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
