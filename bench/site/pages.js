// The pages that are put together here. The real ones are files: see server.js.
const documentOf = (title, body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>${body}`;
const repeat = (count, write) => Array.from({ length: count }, (_, index) => write(index + 1)).join('\n');

function signup() {
  return documentOf(
    'Sign up',
    `<h1>Sign up</h1>
    <form action="/welcome">
      <div><label for="name">Full name</label> <input id="name" name="name"></div>
      <div><label for="email">Email</label> <input id="email" name="email" type="email"></div>
      <div><label for="city">City</label> <input id="city" name="city"></div>
      <div><label for="notes">Notes</label> <textarea id="notes" name="notes"></textarea></div>
      <div><label for="plan">Plan</label>
        <select id="plan" name="plan"><option>Free</option><option>Pro</option></select></div>
      <div><input id="terms" name="terms" type="checkbox"> <label for="terms">Accept terms</label></div>
      <button id="register">Register</button>
    </form>`,
  );
}

function welcome(query) {
  const received = [...query.values()].join(' / ').replace(/[<&]/g, ' ');
  return documentOf('Welcome', `<p id="receipt">Received ${received}</p>`);
}

function table(query) {
  const rows = Number(query.get('rows') ?? 10_000);
  const row = (n) =>
    `<tr><td>Order ${n}</td><td>Customer ${(n * 7919) % 1000}</td><td>${((n * 37) % 9000) / 100}</td>` +
    `<td><a href="#order-${n}">Open</a></td></tr>`;
  return documentOf(
    'Orders',
    `<h1>Orders</h1><label>Filter <input id="filter"></label>
    <table><thead><tr><th>Order<th>Customer<th>Total<th>Details</thead><tbody>${repeat(rows, row)}</tbody></table>`,
  );
}

function frames() {
  const frame = (n) => `<iframe title="Widget ${n}" src="/widget?n=${n}" width="290" height="110"></iframe>`;
  return documentOf('Dashboard', `<h1>Dashboard</h1><label>Filter <input id="filter"></label><p>${repeat(30, frame)}`);
}

function widget(query) {
  const n = Number(query.get('n'));
  return documentOf('Widget', `<p>Widget number ${n}</p><input aria-label="Note ${n}"> <button>Save ${n}</button>`);
}

/** Shoelace's web components: every control is inside a shadow root, and labelled through slots. */
function components() {
  const card = (n) => `<sl-card><b slot="header">Device ${n}</b>
    <sl-input id="label-${n}" label="Label ${n}" help-text="Shown in lists"></sl-input>
    <sl-select label="Room ${n}" value="hall">
      <sl-option value="hall">Hall</sl-option><sl-option value="attic">Attic</sl-option></sl-select>
    <sl-checkbox>Notify ${n}</sl-checkbox> <sl-switch>Power ${n}</sl-switch>
    <sl-range label="Level ${n}"></sl-range>
    <sl-radio-group label="Mode ${n}" value="eco">
      <sl-radio value="eco">Eco</sl-radio><sl-radio value="boost">Boost</sl-radio></sl-radio-group>
    <sl-details summary="Advanced ${n}">Nothing to set.</sl-details>
    <sl-button slot="footer">Save ${n}</sl-button></sl-card>`;
  return documentOf(
    'Devices',
    `<link rel="stylesheet" href="/shoelace/themes/light.css"><script type="module" src="/shoelace/shoelace.js"></script>
    <h1>Devices</h1><sl-tab-group><sl-tab slot="nav" panel="all">All</sl-tab><sl-tab slot="nav" panel="old">Retired</sl-tab>
    <sl-tab-panel name="all">${repeat(20, card)}</sl-tab-panel><sl-tab-panel name="old">None.</sl-tab-panel></sl-tab-group>`,
  );
}

/** Swagger UI, which is a React application, on an API of 60 operations. */
function react() {
  const operation = (verb, n) => ({
    tags: [`group ${Math.ceil(n / 5)}`],
    summary: `${verb} item ${n}`,
    responses: { 200: { description: 'Done' } },
  });
  const paths = Array.from({ length: 30 }, (_, index) => [
    `/items/${index + 1}`,
    { get: operation('Read', index + 1), put: operation('Replace', index + 1) },
  ]);
  const spec = { openapi: '3.0.3', info: { title: 'Inventory', version: '1' }, paths: Object.fromEntries(paths) };
  const options = { dom_id: '#app', spec, filter: true, validatorUrl: null };
  return documentOf(
    'Inventory API',
    `<link rel="stylesheet" href="/swagger/swagger-ui.css"><div id="app"></div>
    <script src="/swagger/swagger-ui-bundle.js"></script><script>SwaggerUIBundle(${JSON.stringify(options)})</script>`,
  );
}

/** By the first part of the path. */
export const GENERATED = { signup, welcome, table, frames, widget, components, react };
