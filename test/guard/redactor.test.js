import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { planRun } from '../../dist/agent/loop/plan.js';
import { Redactor } from '../../dist/guard/redactor.js';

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

  it('hides the passwords that a goal labels, and no ordinary word', () => {
    const stored = (goal) => planRun({ goal, model: {} }).redactor.redact(goal);
    for (const goal of [
      'Log in as ada, password hunter2, and pay',
      'My password is "open sesame".',
      'Use Passcode: s3cret!',
      'Set the password to Tr0ub4dor&3.',
      'The PIN is 4711',
      'Open https://ada:swordfish@shop.example and pay',
    ])
      assert.match(stored(goal), /^(?!.*(?:hunter|sesame|s3c|4dor|4711|fish)).*\{\{PASSWORD\}\}/);
    for (const goal of [
      'Click the "Forgot password" link, then "Send"',
      'Reset my password: go to Settings',
      'Send the password to bob1@example.com',
      'Is the password field required?',
      'Pin 2026 to the top',
      'Log in with the password {{pw1}}',
    ])
      assert.equal(stored(goal), goal);
  });

  it('leaves placeholders, action names and longer words alone', () => {
    const redactor = new Redactor();
    for (const password of ['password', 'type', 'a']) redactor.learn([{ kind: 'PASSWORD', value: password }]);
    const once = redactor.redact({ action: 'type', text: 'password', note: 'a banana' });
    assert.deepEqual(once, { action: 'type', text: '{{PASSWORD}}', note: '{{PASSWORD_3}} banana' });
    assert.deepEqual(redactor.redact(once), once);
  });
});
