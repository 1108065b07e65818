import { cpus } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { stopIfInterrupted } from './interrupt.js';
import { figure, table } from './markdown.js';

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export function expectText(text, ...wanted) {
  const missing = wanted.find((each) => !text.includes(each));
  if (missing !== undefined) throw new Error(`The result lacks ${JSON.stringify(missing)}.`);
}

/** A browser goes on working after its tool has answered. That must not count against whoever is next. */
export async function untilQuiet() {
  const busyMs = () => cpus().reduce((sum, { times }) => sum + times.user + times.sys, 0);
  for (let attempt = 0; attempt < 12; attempt++) {
    const before = busyMs();
    await delay(40);
    if (busyMs() - before <= 10) return;
  }
}

/** Gives every entrant its turn in each round, starting with another one each time. */
export async function interleave(entrants, round, turn) {
  for (const index of entrants.keys()) {
    await untilQuiet();
    await turn(entrants[(index + round) % entrants.length]);
  }
}

/** Timings by who did which work, each with whether its result was right. */
export class Samples {
  figures = {};

  /** Times `action`, then checks what it gave, off the clock. Gives the sample, with `error` if either threw. */
  async time(who, work, action, check = () => {}) {
    stopIfInterrupted();
    const sample = {};
    this.figures[who] ??= {};
    this.figures[who][work] ??= [];
    this.figures[who][work].push(sample);
    let result;
    try {
      const start = performance.now();
      result = await action();
      sample.ms = performance.now() - start;
      await check(result);
    } catch (error) {
      sample.error = error.message.slice(0, 300);
    }
    return { sample, result };
  }

  /** `right` is whether every result was. A wrong result keeps its time, so that it can be shown. */
  of(who, work) {
    const samples = this.figures[who]?.[work];
    if (!samples) return undefined;
    const errors = samples.flatMap(({ error }) => error ?? []);
    const ms = median(samples.flatMap((sample) => sample.ms ?? []));
    return { who, ms, count: samples.length, errors, right: errors.length === 0 };
  }

  cell(who, work) {
    const { ms, count, errors, right } = this.of(who, work) ?? {};
    if (!count) return '';
    if (Number.isNaN(ms)) return 'fails';
    return right ? figure(ms) : `${figure(ms)} (${count - errors.length} of ${count} right)`;
  }

  /** A row for each work and a column for each of those who did it. */
  table(entrants = Object.keys(this.figures)) {
    const works = new Set(entrants.flatMap((who) => Object.keys(this.figures[who] ?? {})));
    return table(
      ['Median, ms', ...entrants],
      [...works].map((work) => [work, ...entrants.map((who) => this.cell(who, work))]),
    );
  }

  /** Each work that gave a wrong result, with the first cause. */
  wrong() {
    return Object.entries(this.figures).flatMap(([who, works]) =>
      Object.keys(works).flatMap((work) =>
        this.of(who, work)
          .errors.slice(0, 1)
          .map((error) => [who, work, error]),
      ),
    );
  }

  wrongTable() {
    const rows = this.wrong();
    return rows.length > 0 ? table(['Wrong result from', 'Work', 'First cause'], rows) : 'Every result was right.';
  }
}
