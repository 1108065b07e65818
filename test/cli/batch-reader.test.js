import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { MAX_BATCH_STEPS, readBatch } from '../../dist/cli/batch-reader.js';

const seeded = { seed: 20_270_102, numRuns: 1000 };
const wordsOf = (text) => readBatch(text).map(({ words }) => words);
const awkward = fc.string({ unit: fc.constantFrom(...'ab -=#$&*[]"\'\\\t\u00a0é😀', 'text=', '--x=') });
const oneLine = fc.oneof(awkward, fc.string({ unit: 'binary' })).filter((text) => !/[\r\n]/.test(text));
const quoted = (word) => `"${word.replace(/["\\]/g, '\\$&')}"`;

describe('the batch reader', () => {
  const examples = {
    'click #go': ['click', '#go'],
    'click ul>li:nth-child(2)': ['click', 'ul>li:nth-child(2)'],
    'click input[name="q"]': ['click', 'input[name="q"]'],
    'navigate http://a.test/?x=1&y=$HOME#top': ['navigate', 'http://a.test/?x=1&y=$HOME#top'],
    "type e1 O'Brien": ['type', 'e1', "O'Brien"],
    'type text=“Full name” “Ada’s\\nbook”': ['type', 'text=Full name', 'Ada’s\nbook'],
    'select e1 ‘Côte d’Ivoire’ „Sehr gut“ «Très bien»': ['select', 'e1', 'Côte d’Ivoire', 'Sehr gut', 'Très bien'],
    'type e1 "“as it is”"': ['type', 'e1', '“as it is”'],
    'type e1 ""': ['type', 'e1', ''],
    'click text="Sign in"': ['click', 'text=Sign in'],
    "wait --text='Thank you'": ['wait', '--text=Thank you'],
    'upload e1 "C:\\new files\\a.txt"': ['upload', 'e1', 'C:\\new files\\a.txt'],
    'type e1 "two\\nlines\\tand \\\\n"': ['type', 'e1', 'two\nlines\tand \\n'],
    "type e1 'C:\\new'": ['type', 'e1', 'C:\\new'],
    '["type", "e1", "two\\nlines"]': ['type', 'e1', 'two\nlines'],
  };
  for (const [line, words] of Object.entries(examples)) {
    it(`reads ${line}`, () => assert.deepEqual(wordsOf(line), [words]));
  }

  it('gives back any words that were quoted, or written as JSON', () => {
    const property = fc.property(fc.array(oneLine, { minLength: 1 }), (words) => {
      assert.deepEqual(wordsOf(words.map(quoted).join(' ')), [words]);
      assert.deepEqual(wordsOf(JSON.stringify(words)), [words]);
    });
    fc.assert(property, seeded);
  });

  it('numbers lines alike whatever their endings, padding, comments and blanks', () => {
    const line = fc.constantFrom('back', ' \tback ', '', '  ', '# a "comment');
    const property = fc.property(fc.array(line), fc.constantFrom('\n', '\r\n', '\r'), (lines, ending) => {
      const expected = lines.flatMap((text, index) =>
        text.includes('back') ? [{ line: index + 1, words: ['back'] }] : [],
      );
      assert.deepEqual(readBatch(lines.join(ending)), expected);
    });
    fc.assert(property, seeded);
  });

  it('either reads a line or names it in an error', () => {
    const property = fc.property(oneLine, (text) => {
      let steps;
      try {
        steps = readBatch(`back\n${text}`);
      } catch (error) {
        assert.equal(error.code, 'INVALID_INPUT');
        return assert.match(error.message, /^Line 2: /);
      }
      assert.ok(steps.every(({ words }) => words.length > 0));
    });
    fc.assert(property, seeded);
  });

  it('names the cause of a refusal', () => {
    assert.throws(() => readBatch('type e1 "open'), /Line 1: the " at column 9 is never closed/);
    assert.throws(() => readBatch('type e1 "a"b'), /text follows the closing "/);
    assert.throws(() => readBatch('["click", 1]'), /a list of strings/);
    assert.throws(() => readBatch('back\n'.repeat(MAX_BATCH_STEPS + 1)), /at most 10000 commands/);
  });
});
