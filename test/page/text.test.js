import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseAddress } from '../../dist/page/address.js';
import { matchesDomain } from '../../dist/page/domains.js';
import { holdsTyped } from '../../dist/page/fields/read-back.js';
import { parseChord } from '../../dist/page/keys.js';
import { formatTarget, parseTarget } from '../../dist/page/target.js';
import { userOf } from '../conformance/user.js';
import { startSite } from '../support/site.js';
import { openTemporaryTab } from '../support/tab.js';

const SEED = { seed: 20270102 };

describe('reading a field back', () => {
  it("accepts the page's formatting", () => {
    for (const [typed, shown] of [
      ['5550142', '555-0142'],
      ['(555) 867-5309', '+1 555 867 5309'],
      ['1200.5', '$1,200.50'],
      ['1200.5', '1.200,50 €'],
      ['1000', '1,000.00'],
      ['-5', '-5 kg'],
      ['de89370400440532013000', 'DE89 3704 0044 0532 0130 00'],
      ['06052027', '06.05.2027'],
      ['two  words ', 'two words'],
      ['', '(___) ___'],
      ['2027-03-04', 'March 4, 2027'],
      ['2027-03-14', '2027年3月14日'],
      ['3/4/2027', '03/04/2027'],
      ['14:30', '2:30 PM'],
      ['1250', '१,२५०'],
      ['-3.5', '−٣٫٥'],
    ]) {
      assert(holdsTyped(typed, shown), `${typed} as ${shown}`);
    }
  });

  it('reads an amount that could be two as its locale does', () => {
    assert(holdsTyped('1.200', '1.200,00', { locale: 'de' }));
    assert(!holdsTyped('1.200', '1,20', { locale: 'de' }));
    assert(holdsTyped('1.200', '1.20', { locale: 'en' }));
    assert(holdsTyped('2027-03-14', '14 марта 2027 г.', { locale: 'ru' }));
  });

  it('rejects another value', () => {
    for (const [typed, shown] of [
      ['12.5', '125'],
      ['1250', '12.50'],
      ['-5', '5'],
      ['5', '-5'],
      ['007', '7'],
      ['a@b.co', 'abco'],
      ['abcdef', 'abc'],
      ['new', 'oldnew'],
      ['5550142', '555-014_'],
      ['1,234.50', '123450'],
      ['', 'old'],
      ['03/04/2027', '04/03/2027'],
      ['2027-03-14', '20/27/0314'],
      ['2027-03-14', 'May 14, 2027'],
      ['9:30', '9:30 PM'],
      ['1,200', '1.20'],
    ]) {
      assert(!holdsTyped(typed, shown), `${typed} as ${shown}`);
    }
  });
});

describe('addresses, chords and targets', () => {
  it('reads an address as an address bar would', () => {
    assert.equal(parseAddress('example.com/a?b'), 'https://example.com/a?b');
    assert.equal(parseAddress('localhost:3000'), 'http://localhost:3000/');
    for (const bad of ['two words', 'javascript:alert(1)', 'http://', 'word'])
      assert.throws(() => parseAddress(bad), { code: 'INVALID_INPUT' });
  });

  it('reads chords', () => {
    assert.deepEqual(parseChord('ctrl++', false), { key: '+', modifiers: ['Control'] });
    assert.deepEqual(parseChord('ControlOrMeta+A', true), { key: 'a', modifiers: ['Meta'] });
    assert.deepEqual(parseChord('page down', false), { key: 'PageDown', modifiers: [] });
    assert.throws(() => parseChord('a+b', false), /cannot be held/);
  });

  it('writes any name and context so that they read back the same', () => {
    const text = fc.string({ unit: 'binary', minLength: 1 });
    const check = (name, context) => {
      const target = { role: 'button', name, context, position: 2 };
      assert.deepEqual(parseTarget(formatTarget(target)), { kind: 'named', ...target });
    };
    fc.assert(fc.property(text, text, check), SEED);
  });
});

describe('domain matching', () => {
  it('matches a host, its subdomains only under a wildcard, and no look-alike', () => {
    const check = (domain, label) => {
      for (const url of [`https://${domain}/`, `wss://${domain.toUpperCase()}.:8443/`])
        assert(matchesDomain(url, [domain]));
      assert(matchesDomain(`http://${label}.${domain}`, [`*.${domain}`]));
      assert(!matchesDomain(`http://${label}.${domain}`, [domain]));
      const lookAlikes = [
        `http://${label}${domain}`,
        `http://${domain}.${label}.invalid`,
        `http://${domain}@${label}.invalid`,
        `http://${label}.invalid/${domain}`,
        `http://${label}.invalid\\@${domain}`,
        `ftp://${domain}`,
        `file://${domain}/`,
      ];
      for (const url of lookAlikes) assert(!matchesDomain(url, [domain, `*.${domain}`]), url);
    };
    fc.assert(fc.property(fc.domain(), fc.stringMatching(/^[a-w]{1,8}$/), check), SEED);
  });

  it('keeps to a port when one is given', () => {
    assert(matchesDomain('ws://a.test/', ['a.test:80']) && matchesDomain('https://a.test/', ['a.test:443']));
    assert(!matchesDomain('http://a.test:81/', ['a.test:80']));
  });
});

describe('snapshot escaping', () => {
  it('shows exactly the real elements, whatever the text in and around them', async () => {
    const site = await startSite();
    const { tab, close } = await openTemporaryTab();
    const t = userOf(tab, site);
    const parts = [
      '[',
      'e1',
      'E22',
      ' ',
      '\n',
      'button',
      '"',
      '\\',
      ']',
      '\x01',
      '\x02',
      '\x03',
      '\x04',
      '\x06',
      '\x1b[2J',
      '\u200b',
      '\ud83d',
      '\u2028',
      '\u0085',
    ];
    const text = fc
      .array(fc.constantFrom(...parts, '[e7 link "x"]'), { maxLength: 10 })
      .map((chosen) => chosen.join(''));
    const check = async (texts) => {
      await t.js(
        `${JSON.stringify(texts)}.forEach((text, n) => { const it = document.querySelectorAll('[data-text]')[n]; it[it.dataset.text || 'textContent'] = text })`,
      );
      const seen = await t.look();
      assert.deepEqual(
        [...seen.matchAll(/\[e\d+ (\w+)/g)].map((match) => match[1]),
        ['button', 'textbox', 'combobox'],
        seen,
      );
      assert(seen.isWellFormed() && !/[^\P{Cc}\n]/u.test(seen), JSON.stringify(seen));
    };
    try {
      await t.open(
        '<b data-text></b><i data-text></i><button data-text></button><textarea data-text=value></textarea><pre data-text></pre><select><option data-text></select>',
      );
      await fc.assert(fc.asyncProperty(fc.array(text, { minLength: 6, maxLength: 6 }), check), SEED);
    } finally {
      await close();
      site.stop();
    }
  });
});
