import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { eventually } from '../../support/processes.js';
import { button } from '../user.js';

export const prompts = {
  async 'keeps the page usable after each way of opening another application'(t) {
    await t.open(`<a href="sms:5550123">Text</a><a target=_blank href="notes-app://new">Note</a>
      <button id=go onclick="location.href = 'ide://open?file=a'">Edit</button>
      <button id=pop onclick="window.open('chat:room')">Chat</button>
      <button id=frame onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: 'call://7' }))">Call</button>
      ${button('Stay', 'id=stay')}`);
    for (const target of [t.ref('Text'), t.ref('Note'), '#go', '#pop', '#frame']) {
      assert.match(await t.click(target), /asked to open "[\w-]+:.+" in another application/);
      await t.click('#stay');
      await t.do('press', { key: 'Enter' });
      t.happened('Stay', 'Stay');
    }
  },
  async 'keeps the page usable after a redirect to another application'(t) {
    const url = t.serve(({ response }) => void response.writeHead(302, { location: 'meet://room/3' }).end());
    await t.open(`<a href="${url}">Join</a>${button('Stay')}`);
    assert.match(await t.click('a'), /asked to open "meet:\/\/room\/3"/);
    await t.click('button');
    t.happened('Stay');
  },
  async 'reports a passkey prompt, and dismisses it for the next action'(t) {
    t.site.route(
      '/enrol',
      `<button id=add>Add</button>${button('Later', 'id=later')}<script>add.onclick = () => navigator.credentials.create({ publicKey: {
        challenge: new Uint8Array(32), rp: { name: 'Shop' }, user: { id: new Uint8Array(8), name: 'a', displayName: 'A' },
        pubKeyCredParams: [{ type: 'public-key', alg: -7 }] } }).catch(() => report('declined'))</script>`,
    );
    await t.do('navigate', { url: `${t.site.otherOrigin}/enrol` });
    assert.match(await t.click('#add'), /a passkey/);
    await t.click('#later');
    t.happened('declined', 'Later');
  },
  async 'says that the page asked for a permission'(t) {
    await t.open(`<button id=n onclick="Notification.requestPermission()">Alerts</button>
      <button id=g onclick="navigator.geolocation.watchPosition(() => {})">Map</button>`);
    assert.match(await t.click('#n'), /permission to show notifications/);
    assert.match(await t.click('#g'), /your location/);
    assert.doesNotMatch(await t.do('console'), /praisonai/);
  },
  async 'reports printing from a hidden frame, and goes on'(t) {
    await t.open(`<iframe hidden src="${t.serve(`<script>onafterprint = () => report('printed')</script>`)}"></iframe>
      <button id=p onclick="frames[0].print()">Print</button>${button('Close', 'id=c')}`);
    assert.match(await t.click('#p'), /asked to print/);
    await t.click('#c');
    t.happened('printed', 'Close');
  },
  async 'keeps the file chooser shut after a click, and points to upload'(t) {
    await t.open(`<input id=f type=file hidden><button onclick="f.click()">Browse</button>`);
    assert.match(await t.click('button'), /asked for a file.*Use upload/);
  },
  async 'answers the pickers of the File System Access API'(t) {
    const path = join(t.folder, 'sketch.txt');
    writeFileSync(path, 'first draft');
    await t.open(`<button id=o>Open</button><button id=s>Save</button><button id=a>Save as</button><script>
      o.onclick = async () => { [window.handle] = await showOpenFilePicker(); report(await (await handle.getFile()).text()) };
      s.onclick = async () => { const file = await handle.createWritable({ keepExistingData: true });
        await file.write({ type: 'write', position: 0, data: 'final' }); await file.truncate(9); await file.close() };
      a.onclick = async () => new Blob(['a,b']).stream().pipeTo(await (await showSaveFilePicker({ suggestedName: 'table.csv' })).createWritable())</script>`);
    await t.do('upload', { target: '#o', files: [path] });
    // The page reads the file in its own time, after the upload has ended.
    assert.equal(await eventually(() => t.site.takeReports()[0]), 'first draft');
    const saved = async (target) => (await t.perform('click', { target })).effects.downloads[0];
    assert.equal(readFileSync(await saved('#s'), 'utf8'), 'final dra');
    assert.equal(readFileSync(path, 'utf8'), 'first draft');
    const table = await saved('#a');
    assert.deepEqual([basename(table), readFileSync(table, 'utf8')], ['table.csv', 'a,b']);
  },
};
