import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const bundles = new Map();
const BUILD = {
  bundle: true,
  minify: true,
  write: false,
  jsx: 'automatic',
  outdir: 'out',
  loader: { '.ttf': 'empty' },
};

/** Opens a page that runs one file of `widgets/`, which shows the widget of this name. */
export function openWidget(t, file, widget) {
  const entryPoints = [fileURLToPath(new URL(`./widgets/${file}`, import.meta.url))];
  const [script, styles] = bundles.getOrInsertComputed(file, () => buildSync({ ...BUILD, entryPoints }).outputFiles);
  const address = t.site.route(
    `/${file}.js`,
    ({ response }) =>
      void response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(script.contents),
  );
  return t.open(
    `<style>${styles?.text ?? ''}</style><div id=root data-widget=${widget}></div><script src="${address}"></script>`,
  );
}
