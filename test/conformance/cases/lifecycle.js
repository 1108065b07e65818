import assert from 'node:assert/strict';
import { button } from '../user.js';

export const lifecycle = {
  async 'gives up a navigation that gets no answer, and goes on'(t) {
    t.hang('/never');
    await t.open(`<a href=/never>Slow</a>${button('Here')}`);
    await t.refused('TIMEOUT', /loading \S+\/never/, 'navigate', { url: `${t.site.origin}/never` }, { timeoutMs: 700 });
    await t.refused('OUTCOME_UNKNOWN', /loading.*outcome unknown/, 'click', { target: 'a' }, { timeoutMs: 1500 });
    await t.click('button');
    t.happened('Here');
  },
  async 'stops a script that does not return'(t) {
    await t.open(button('Here'));
    await t.refused('OUTCOME_UNKNOWN', /running the script/, 'js', { code: 'for (;;);' }, { timeoutMs: 700 });
    await t.click('button');
    t.happened('Here');
  },
  async 'leaves a page that is frozen'(t) {
    await t.open('<button onclick="for (;;);">Freeze</button>');
    await t.refused('OUTCOME_UNKNOWN', /busy or frozen/, 'click', { target: 'button' }, { timeoutMs: 1000 });
    assert((await t.perform('tabs')).data.length > 0);
    assert.match(await t.open('<p>Alive'), /Alive/);
  },
  async 'stops when cancelled, and sends nothing afterwards'(t) {
    await t.open(button('Buy', 'id=b disabled'));
    await t.refused(
      'CANCELLED',
      /cancelled/,
      'click',
      { target: '#b' },
      { signal: AbortSignal.timeout(100), patienceMs: 5000 },
    );
    await t.js('b.disabled = false');
    await t.do('wait', { seconds: 0.2 });
    t.happened();
  },
  async 'calls the outcome unknown when it is cancelled or runs out of time after its input'(t) {
    const caller = new AbortController();
    t.hang('/order', () => caller.abort());
    await t.open('<form method=post action=/order><button>Order</button></form>');
    const unknown = { code: 'OUTCOME_UNKNOWN', message: /outcome unknown/ };
    const order = (call) => t.perform('click', { target: 'button' }, call);
    await assert.rejects(order({ signal: caller.signal }), { ...unknown, interruption: 'CANCELLED', exitCode: 1 });
    assert.equal(t.hanging.length, 1);
    await assert.rejects(order({ timeoutMs: 2000 }), { ...unknown, interruption: 'TIMEOUT', exitCode: 3 });
    assert.equal(t.hanging.length, 2);
  },
  async 'runs actions that come together one after another'(t) {
    await t.open('<input id=a><input id=b><input id=c>');
    await Promise.all([
      t.do('wait', { text: 'third' }),
      t.type('#a', 'first'),
      t.type('#b', 'second'),
      t.type('#c', 'third'),
    ]);
    assert.deepEqual(await t.js('[a.value, b.value, c.value]'), ['first', 'second', 'third']);
  },
  async 'refuses an action that is not in the table'(t) {
    await t.refused('INVALID_INPUT', /Unknown action: explode/, 'explode');
    await t.refused('INVALID_INPUT', /Cannot type: text/, 'type', { target: 'a' });
  },
};
