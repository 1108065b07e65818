const STYLE = `
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: #22272e; background: #faf8f5 }
header { display: flex; flex-wrap: wrap; gap: 6px 22px; padding: 14px 32px; background: #23433a }
header a { color: #fff; text-decoration: none } header a:first-child { font-weight: 700; margin-right: auto }
main { max-width: 720px; margin: 28px auto; padding: 0 20px } a { color: #1b6350 }
label { display: block; margin: 12px 0 } fieldset { border: 1px solid #d5d0c8; border-radius: 6px }
input, select, textarea, button { font: inherit; padding: 6px 10px; border: 1px solid #a9a49b; border-radius: 6px }
label > :is(input:not([type=checkbox], [type=radio]), select, textarea) { display: block; width: 300px }
button { background: #23433a; color: #fff; border: 0; padding: 7px 16px; cursor: pointer }
table { width: 100%; border-collapse: collapse; margin: 12px 0 } td form { display: inline }
td, th { padding: 6px 8px; text-align: left; border-bottom: 1px solid #e2ddd5 } td input { width: 52px }
[role=status], [role=alert] { padding: 10px 14px; border-radius: 6px; background: #e0f1e8 } [role=alert] { background: #fbe3e0 }
[role=switch][aria-checked=false] { background: #77726a } .tiles { columns: 3; padding: 0; list-style: none; line-height: 2.2 }
.board { display: flex; gap: 12px } .board section { flex: 1; min-height: 200px; padding: 0 12px; background: #eee9e1 }
[draggable], [role=option] { padding: 8px; margin: 4px 0; background: #fff; cursor: pointer }
.menu { display: inline-block } .menu form { display: none } .menu:hover form { display: block }
`;
const NAVIGATION = {
  '/': 'Maple Goods',
  '/products': 'Products',
  '/cart': 'Cart',
  '/offers': 'Offers',
  '/account': 'Account',
};
/** For widgets that are not forms. */
const SCRIPT = `post = (path, fields) => fetch(path, { method: 'POST', body: new URLSearchParams(fields) })`;

export const text = (value = '') => String(value).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
export const each = (items, render) => items.map(render).join('');
export const links = (targets) => Object.entries(targets).map(([path, name]) => `<a href="${path}">${name}</a>`);
export const status = (message) => `<p role=status>${text(message)}</p>`;
export const alert = (message) => `<p role=alert>${text(message)}</p>`;
export const hidden = (name, value) => `<input type=hidden name=${name} value="${text(value)}">`;
export const field = (label, name, more = '') => `<label>${label} <input name=${name} required ${more}></label>`;
export const choice = (label, name, options) =>
  `<label>${label} <select name=${name}>${each(options, (option) => `<option>${option}`)}</select></label>`;
export const radios = (legend, name, options) =>
  `<fieldset><legend>${legend}</legend>${each(options, (option) => `<label><input type=radio name=${name} value="${option}" required> ${option}</label>`)}</fieldset><br>`;
export const form = (action, button, ...parts) =>
  `<form method=post action="${action}">${parts.join('')}<button>${button}</button></form>`;
export const table = (headings, rows) =>
  `<table><tr>${each(headings, (heading) => `<th>${heading}`)}${each(rows, (cells) => `<tr>${each(cells, (cell) => `<td>${cell}`)}`)}</table>`;

/** One page of a list, and the links to its neighbours. */
export function paged(items, size, fields) {
  const page = Number(fields.page) || 1;
  const count = Math.max(1, Math.ceil(items.length / size));
  const link = (to, name) =>
    to >= 1 && to <= count ? `<a href="?${text(new URLSearchParams({ ...fields, page: to }))}">${name}</a>` : '';
  return {
    items: items.slice((page - 1) * size, page * size),
    pager: `<p>${link(page - 1, 'Previous')} Page ${page} of ${count} ${link(page + 1, 'Next')}</p>`,
  };
}

/** The routes of a form whose submissions are added to a list in the state. */
export function collecting(path, list, { title, body, thanks, bare }) {
  return {
    [`GET ${path}`]: () => ({ title, body, bare }),
    [`POST ${path}`]: ({ state, fields }) => {
      state[list].push(fields);
      return { title, body: status(thanks(fields)), bare };
    },
  };
}

export function layout({ title, body, bare }) {
  return `<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">
<title>${title} · Maple Goods</title><style>${STYLE}</style><script>${SCRIPT}</script>
${bare ? '' : `<header>${links(NAVIGATION).join(' ')}</header>`}<main><h1>${title}</h1>${body}</main></html>`;
}
