import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const HEAD = `<!doctype html><meta charset=utf-8><title>Test</title>
<script>report = (value) => { const call = new XMLHttpRequest(); call.open('POST', '/report', false); call.send(String(value)); }</script>`;

/**
 * A loopback site. Its pages call `report(value)` to say what really happened to them; the call is synchronous,
 * so a report is in `reports` by the time the page's handler returns.
 */
export async function startSite() {
  const routes = new Map();
  const reports = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    if (url.pathname === '/report') {
      reports.push(await text(request));
      return response.end();
    }
    requests.push(url.href);
    const route = routes.get(url.pathname);
    if (route === undefined) return response.writeHead(url.pathname === '/favicon.ico' ? 204 : 404).end();
    const html = typeof route === 'function' ? await route({ request, response, url }) : route;
    if (typeof html !== 'string') return;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(HEAD + html);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const origin = `http://127.0.0.1:${port}`;
  return {
    origin,
    /** The same server as another site, for cross-site frames. */
    otherOrigin: `http://localhost:${port}`,
    server,
    requests,
    /** Serves HTML, or a function that returns HTML or writes the response itself. Gives the URL. */
    route(path, route) {
      routes.set(path, route);
      return origin + path;
    },
    /** What the pages reported since the last call. */
    takeReports: () => reports.splice(0),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** A sign-up form whose result page repeats what was submitted. Gives the form's URL. */
export function addSignupForm(site) {
  site.route('/joined', ({ url }) => {
    const values = [...url.searchParams.values()].join('|').replaceAll('<', '&lt;');
    return `<p id=result>Joined: ${values}</p>`;
  });
  return site.route(
    '/join',
    `<h1>Join us</h1><form action=/joined>
    <p><label>Full name <input name=name></label>
    <p><label>Email <input name=email type=email></label>
    <p><label>City <input name=city></label>
    <p><label>Notes <textarea name=notes></textarea></label>
    <p><label>Plan <select name=plan><option>Free<option>Pro</select></label>
    <p><label><input name=terms type=checkbox> Accept terms</label>
    <p><button>Register</button></form>`,
  );
}
