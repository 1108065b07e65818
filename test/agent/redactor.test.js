import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Redactor } from '../../dist/agent/redactor.js';

describe('the redactor', () => {
  it('hides a value as text, JSON and URLs spell it', () => {
    const secret = fc.string({ minLength: 4, unit: 'grapheme' }).map((inner) => `x${inner.replace(/\s/g, ' ')}y`);
    const hidesAll = (value) => {
      const redactor = new Redactor({ TOKEN: value });
      const form = new URLSearchParams({ q: value }).toString().slice(2);
      for (const spelling of [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), form]) {
        assert.equal(redactor.redact(`<${spelling}>`), '<{{TOKEN}}>');
      }
    };
    fc.assert(fc.property(secret, hidesAll), { seed: 20270102, numRuns: 100 });
  });

  it('hides a value in another case, and one that was cut short', () => {
    const redactor = new Redactor({ TOKEN: 'correct-horse-battery' });
    assert.equal(redactor.redact('CORRECT-HORSE-BATTERY, correct-hor…'), '{{TOKEN}}, {{TOKEN}}…');
  });

  it('leaves placeholders, action names and longer words alone', () => {
    const redactor = new Redactor();
    for (const password of ['password', 'type', 'a']) redactor.addPassword(password);
    const once = redactor.redact({ action: 'type', text: 'password', note: 'a banana' });
    assert.deepEqual(once, { action: 'type', text: '{{PASSWORD}}', note: '{{PASSWORD_3}} banana' });
    assert.deepEqual(redactor.redact(once), once);
  });
});
