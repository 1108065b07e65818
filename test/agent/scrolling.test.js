import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { gather } from '../../dist/agent/extract/gather.js';
import { RunState } from '../../dist/agent/loop/run-state.js';
import { plainLine, textOf } from '../../dist/page/view-lines.js';

const ROW_HEIGHT = 40;

/** A virtual list with no browser, so that thousands of them can be scrolled. */
function simulate({ labels, visible, overscan, tail, status }) {
  const end = Math.max(0, (labels.length - visible) * ROW_HEIGHT);
  let top = 0;
  const scroll = ({ direction, pixels = Math.round(visible * ROW_HEIGHT * 0.85) }) => {
    const from = top;
    top = direction === 'top' ? 0 : Math.min(end, Math.max(0, top + (direction === 'up' ? -pixels : pixels)));
    return { moved: Math.abs(top - from), more: top < end };
  };
  const snapshot = () => {
    const first = Math.floor(top / ROW_HEIGHT);
    const rows = labels.slice(Math.max(0, first - overscan), first + visible + 1 + overscan);
    const count = (place) => (status === place ? [`From row ${first}`] : []);
    const lines = [...count('above'), ...rows.flatMap((label) => [`Item ${label}`, ...tail]), ...count('below')];
    return { title: '', url: '', lines: ['# List', ...lines, 'The end'].map(plainLine), linesAbove: 0 };
  };
  const perform = async (action) => ({ data: { scroll, snapshot }[action.action](action), effects: {}, url: '' });
  return new RunState({ goal: '', tab: { perform } });
}

async function read(list) {
  const run = simulate(list);
  const { lines, shortfall } = await gather(run, { maxLoads: 20, stopAt: Infinity, urls: new Map() });
  run.finish();
  return { rows: lines.map(textOf).filter((line) => !/^(# List|From row|The end)/.test(line)), shortfall };
}

const rowsOf = ({ labels, tail }) => labels.flatMap((label) => [`Item ${label}`, ...tail]);

/** Lists in which about one row in `spacing` is one of a few that recur. */
function listsWith(spacing) {
  return fc.record({
    labels: fc
      .array(fc.nat(spacing * 3 - 1), { maxLength: 150, size: 'max' })
      .map((draws) => draws.map((draw, index) => (spacing < 1000 && index > 0 && draw < 3 ? 'abc'[draw] : index))),
    visible: fc.integer({ min: 5, max: 25 }),
    overscan: fc.nat(6),
    tail: fc.constantFrom([], ['In stock'], ['In stock', 'Buy']),
    status: fc.constantFrom('none', 'above', 'below'),
  });
}

describe('scrolling through a virtual list', () => {
  const check = (lists, test) =>
    fc.assert(fc.asyncProperty(lists, test), {
      seed: 6,
      numRuns: 300,
    });

  it('gives distinct rows once each, in order', () =>
    check(listsWith(1000), async (list) => {
      assert.deepEqual(await read(list), { rows: rowsOf(list), shortfall: undefined });
    }));

  for (const spacing of [8, 3]) {
    it(`gives every row when one in ${spacing} recurs, or says that it could not`, () =>
      check(listsWith(spacing), async (list) => {
        const { rows, shortfall } = await read(list);
        if (!shortfall) assert.deepEqual(rows, rowsOf(list));
      }));
  }
});
