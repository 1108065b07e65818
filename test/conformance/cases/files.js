import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { openWidget } from '../libraries.js';

const PDF =
  '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF';

const attachment =
  (name, parts) =>
  async ({ response }) => {
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="${name}"`,
    });
    for (const part of parts) response.write(await delay(parts.length > 1 ? 200 : 0, part));
    response.end();
  };

function makeFolder(t) {
  const folder = join(t.folder, 'fotos');
  mkdirSync(join(folder, 'été'), { recursive: true });
  for (const name of ['1.txt', 'été/2.txt']) writeFileSync(join(folder, name), 'abc');
  return `${folder}/`;
}

export const files = {
  async 'uploads a folder, to an input that takes one'(t) {
    const folder = makeFolder(t);
    await t.open(`<input id=many type=file webkitdirectory onchange="report([...files].map((it) => it.webkitRelativePath).sort())">
      <input id=one type=file onchange="report('one')">`);
    await t.refused('NOT_APPLIED', /not a folder/, 'upload', { target: '#one', files: [folder] });
    await t.refused('NOT_APPLIED', /takes one folder/, 'upload', { target: '#many', files: [join(folder, '1.txt')] });
    await t.do('upload', { target: '#many', files: [folder] });
    t.happened('fotos/1.txt,fotos/été/2.txt');
  },
  async 'drops files and folders on react-dropzone, and not beside it'(t) {
    const folder = makeFolder(t);
    const files = [join(folder, '1.txt')];
    await openWidget(t, 'pointing.jsx', 'zone');
    await t.refused('NOT_APPLIED', /did not take the files/, 'upload', { target: '#beside', files, drop: true });
    assert.deepEqual(await t.js('state()'), []);
    await t.do('upload', { target: '#zone', files });
    await t.do('wait', { text: '1 reçus' });
    assert.deepEqual(await t.js('state()'), ['./1.txt 3']);
    await t.do('upload', { target: '#zone', files: [folder], drop: true });
    await t.do('wait', { text: '2 reçus' });
    assert.deepEqual(await t.js('state()'), ['/fotos/1.txt 3', '/fotos/été/2.txt 3']);
  },
  async 'uploads through an input, a label and a button'(t) {
    const paths = ['résumé 1.txt', 'b.txt'].map((name) => join(t.folder, name));
    for (const path of paths) writeFileSync(path, 'hello');
    await t.open(`<script>const tell = ({ target }) => { report([...target.files].map((file) => file.name + ':' + file.size)); target.value = '' }</script>
      <input id=a type=file multiple onchange="tell(event)"><label>Photo <input type=file hidden onchange="tell(event)"></label>
      <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: tell }).click()">Attach</button><button>Other</button>`);
    await t.do('upload', { target: '#a', files: paths });
    await t.do('upload', { target: t.ref('Photo'), files: [paths[1]] });
    await t.do('upload', { target: t.ref('Attach'), files: [paths[1]] });
    t.happened('résumé 1.txt:5,b.txt:5', 'b.txt:5', 'b.txt:5');
    await t.refused('NOT_APPLIED', /takes one file/, 'upload', { target: t.ref('Photo'), files: paths });
    await t.refused('NOT_APPLIED', /did not ask for a file/, 'upload', { target: t.ref('Other'), files: paths });
    await t.refused('NOT_APPLIED', /Use upload/, 'click', { target: '#a' });
  },
  async 'gives the path of a finished download, and never overwrites'(t) {
    const url = t.serve(attachment('../../report.csv', ['a,b\n', '1,2\n']));
    await t.open(`<a href="${url}">Export</a>`);
    const paths = [];
    for (const [action, args] of [
      ['click', { target: 'a' }],
      ['navigate', { url }],
    ])
      paths.push(...(await t.perform(action, args)).effects.downloads);
    assert.equal(new Set(paths).size, 2);
    for (const path of paths) {
      assert.equal(dirname(path), t.folder);
      assert.match(basename(path), /report.*\.csv$/);
      assert.equal(readFileSync(path, 'utf8'), 'a,b\n1,2\n');
    }
  },
  async 'gives the path of a download made by a script or in a new tab'(t) {
    await t.open(`<button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt' }).click()">Make</button>
      <a target=_blank href="${t.serve(attachment('tab.txt', ['tab']))}">Tab</a>`);
    for (const [target, content] of [
      ['button', 'made'],
      ['a', 'tab'],
    ]) {
      const { downloads } = (await t.perform('click', { target })).effects;
      assert.equal(readFileSync(downloads[0], 'utf8'), content);
    }
    assert.match(await t.look(), /button "Make"/);
  },
  async 'saves a PDF that a link leads to'(t) {
    t.site.route(
      '/paper.pdf',
      ({ response }) => void response.writeHead(200, { 'content-type': 'application/pdf' }).end(PDF),
    );
    await t.open('<a href=/paper.pdf>Paper</a>');
    const { downloads } = (await t.perform('click', { target: 'a' })).effects;
    assert.equal(readFileSync(downloads[0], 'utf8'), PDF);
  },
  async 'saves the PDF that a form gets, and sends the form once'(t) {
    const methods = [];
    const url = t.serve(({ request, response }) => {
      methods.push(request.method);
      response.writeHead(200, { 'content-type': 'application/pdf' }).end(request.method === 'POST' ? PDF : '');
    });
    await t.open(`<form method=post action="${url}"><button>Ticket</button></form>`);
    const { downloads } = (await t.perform('click', { target: 'button' })).effects;
    assert.deepEqual([readFileSync(downloads[0], 'utf8'), methods], [PDF, ['POST']]);
    assert.match(downloads[0], /\.pdf$/);
  },
  async 'prints a PDF'(t) {
    await t.open('<h1>Invoice</h1>');
    assert.match(atob((await t.perform('pdf')).data.base64), /^%PDF/);
  },
  async 'uploads in a frame that sends its form at once'(t) {
    const path = join(t.folder, 'sent.txt');
    writeFileSync(path, 'hello');
    const form = t.serve(`<form action="${t.serve('<p>Received')}"><input type=file onchange="form.submit()"></form>`);
    await t.open(`<iframe src="${form}"></iframe>`);
    assert.match(await t.do('upload', { target: 'input', files: [path] }), /Received/);
  },
  async 'fails to go to a file whose download breaks off'(t) {
    const url = t.site.route('/broken', ({ response }) => {
      response.writeHead(200, {
        'content-type': 'application/zip',
        'content-disposition': 'attachment; filename=a.zip',
        'content-length': 99_999,
      });
      response.write('a'.repeat(5000), () => response.socket.end());
    });
    await t.refused('NAVIGATION_FAILED', /Could not load/, 'navigate', { url });
  },
};
