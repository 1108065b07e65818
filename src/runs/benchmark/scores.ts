import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { BrowserError } from '../../errors.js';
import { readTextFile } from '../../system/files.js';
import { formatDuration, parseJson } from '../../text.js';
import { z } from '../../zod.js';

export const BENCHMARK_FORMAT = 1;

const scoreSchema = z.looseObject({
  name: z.string(),
  category: z.string(),
  passed: z.boolean(),
  /** Whether the run itself said that it had succeeded. */
  claimed: z.boolean(),
  judged_by: z.string(),
  reason: z.string().optional(),
  steps: z.number(),
  ideal_steps: z.number().optional(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  duration_ms: z.number(),
  session_id: z.string().optional(),
});

const benchmarkSchema = z.looseObject({
  format: z.literal(BENCHMARK_FORMAT),
  started_at: z.string(),
  suite: z.string(),
  model: z.string().optional(),
  engine: z.string(),
  /** How many tasks the suite has, which is more than `tasks` holds if the run was stopped. */
  planned: z.number(),
  tasks: z.array(scoreSchema),
});

export type Score = z.infer<typeof scoreSchema>;
export type Benchmark = z.infer<typeof benchmarkSchema>;

export interface Summary {
  total: number;
  passed: number;
  success_rate: number;
  /** Tasks that the run called done and the judge did not. */
  false_successes: number;
  /** Passes that rest on the model's word alone. */
  unverified: number;
  steps: number;
  tokens: number;
  duration_ms: number;
}

export function summarize(scores: readonly Score[]): Summary {
  const sum = (of: (score: Score) => number | boolean): number => scores.reduce((total, each) => total + +of(each), 0);
  const passed = sum((each) => each.passed);
  return {
    total: scores.length,
    passed,
    success_rate: passed / Math.max(1, scores.length),
    false_successes: sum((each) => each.claimed && !each.passed),
    unverified: sum((each) => each.passed && each.judged_by === 'model'),
    steps: sum((each) => each.steps),
    tokens: sum((each) => each.input_tokens + each.output_tokens),
    duration_ms: sum((each) => each.duration_ms),
  };
}

export const SUMMARY_HEADINGS = ['Passed', 'False successes', 'Steps', 'Tokens', 'Time'];

/** The cells under `SUMMARY_HEADINGS`. The last three are means for a task. */
export function summaryCells(scores: readonly Score[]): string[] {
  const { total, passed, success_rate, false_successes, steps, tokens, duration_ms } = summarize(scores);
  const mean = (sum: number): number => sum / Math.max(1, total);
  return [
    `${passed}/${total} (${Math.floor(success_rate * 100)}%)`,
    String(false_successes),
    mean(steps).toFixed(1),
    Math.round(mean(tokens)).toLocaleString('en-US'),
    formatDuration(mean(duration_ms)),
  ];
}

export function benchmarksFolder(home: string): string {
  return join(home, 'browser', 'benchmarks');
}

/** The files of earlier runs, oldest first. */
export async function savedBenchmarks(home: string): Promise<string[]> {
  const folder = benchmarksFolder(home);
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(folder, name));
}

export async function readBenchmark(path: string, cwd: string): Promise<Benchmark> {
  const parsed = benchmarkSchema.safeParse(parseJson(await readTextFile(path, cwd)));
  if (parsed.success) return parsed.data;
  const advice = 'Write one with: praisonai browser benchmark run --output FILE.json';
  throw new BrowserError('INVALID_INPUT', `${path} is not a benchmark result that this release can read. ${advice}`);
}
