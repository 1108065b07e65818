import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const bundles = new Map();

/** Opens a page that runs one file of `widgets/`, which shows the widget of this name. */
export function openWidget(t, file, widget) {
  const entryPoints = [fileURLToPath(new URL(`./widgets/${file}`, import.meta.url))];
  const bundle = bundles.getOrInsertComputed(
    file,
    () => buildSync({ entryPoints, bundle: true, minify: true, write: false, jsx: 'automatic' }).outputFiles[0].text,
  );
  const script = t.site.route(
    `/${file}.js`,
    ({ response }) => void response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(bundle),
  );
  return t.open(`<div id=root data-widget=${widget}></div><script src="${script}"></script>`);
}
