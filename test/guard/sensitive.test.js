import assert from 'node:assert/strict';
import { Redactor } from '../../dist/guard/redactor.js';
import { sensitiveIn, sensitiveSentBy } from '../../dist/guard/sensitive.js';

const RANDOM = 'q7Zp2Lk9Xw4Rt8Vn3Bc6';

function stored(goal) {
  const redactor = new Redactor();
  redactor.learn(sensitiveIn(goal, []));
  return redactor.redact(goal);
}

describe('sensitive values', () => {
  it('are known in a goal by their form or their label', () => {
    for (const [goal, expected] of [
      ['Pay by 4242-4242-4242-4242, 12/29, 737.', 'Pay by {{CARD_NUMBER}}, 12/29, {{SECURITY_CODE}}.'],
      ['Amex 3782 822463 10005 (CVC: 9021)', 'Amex {{CARD_NUMBER}} (CVC: {{SECURITY_CODE}})'],
      ['The verification code is 481 516', 'The verification code is {{ONE_TIME_CODE}}'],
      [`Set the API key "${RANDOM}"`, 'Set the API key "{{API_KEY}}"'],
      [`Use sk-${RANDOM}.`, 'Use {{API_KEY}}.'],
      ['Decode eyJhbGciOiJub25lIn0.eyJzdWIiOiJhZGEifQ.c2ln', 'Decode {{API_KEY}}'],
      [`Open http://a.test/#access_token=${RANDOM}&n=1`, 'Open http://a.test/#access_token={{URL_TOKEN}}&n=1'],
      [`Open /?next=%2F%3Fcode%3D${RANDOM}%26n`, 'Open /?next=%2F%3Fcode%3D{{URL_TOKEN}}%26n'],
      [`Open http://a.test/reset-password/${RANDOM}.`, 'Open http://a.test/reset-password/{{URL_TOKEN}}.'],
      ['Open http://a.test/?user=ada&password=plums', 'Open http://a.test/?user=ada&password={{PASSWORD}}'],
    ])
      assert.equal(stored(goal), expected);
  });

  it('do not include ids, slugs, coupons or postal codes', () => {
    for (const goal of [
      'Track order 4242424242424241, parcel 1234567812345670 and ISBN 9780306406157',
      'Open http://a.test:8080?code=SAVE20&key=summer-sale-2027-shoes&to=ada@a.test',
      'Deliver to PIN code 560001, and ask what a security code is',
    ])
      assert.equal(stored(goal), goal);
    assert.deepEqual(sensitiveSentBy({ action: 'type', target: 'PIN code', text: '560001' }), []);
    assert.equal(sensitiveSentBy({ action: 'type', target: 'PIN code', text: '4711' })[0].kind, 'PASSWORD');
  });

  it('leave a house number and extracted data as they are', () => {
    const redactor = new Redactor();
    redactor.learn(sensitiveIn('CVV 123', []));
    redactor.keepWhole('123 Main St');
    assert.equal(redactor.redact('123 Main St, 91234, code 123'), '123 Main St, 91234, code {{SECURITY_CODE}}');
    const rows = [{ price: '123', card: '4242424242424242', link: `/?token=${RANDOM}` }];
    assert.deepEqual(redactor.redactData(rows), rows);
  });

  it('are looked for in a long text without stalling', () => {
    const text = ['4', '1234 ', '?token=', 'eyJ', 'http://a:', '/reset'].map((part) => part.repeat(20_000)).join(' ');
    assert.equal(new Redactor().redact(text).length, text.length);
  });
});
