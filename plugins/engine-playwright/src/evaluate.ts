import { Script } from 'node:vm';
import type { Frame } from 'playwright';
import { BrowserError, PAGE_SCRIPTS } from 'praisonai-browser/plugin';

/** How many places to try as the start of the last statement. */
const MAX_SPLITS = 200;

function compiles(source: string): boolean {
  try {
    new Script(source);
    return true;
  } catch {
    return false;
  }
}

/** As in a console, `await` and `return` may stand at the top level, and the last expression is the value. */
function asScript(code: string): string {
  // Outside an async function, `await (x)` compiles too, as a call.
  if (compiles(code) && !/\bawait\s*[([`]/.test(code)) return code;
  const body = code.replace(/[\s;]+$/, '');
  const starts = [0, ...[...body.matchAll(/[;}\n]/g)].map(({ index }) => index + 1).slice(-MAX_SPLITS)];
  for (const start of starts) {
    const script = `(async () => {${body.slice(0, start)};return (${body.slice(start)}\n)})()`;
    if (compiles(script) && compiles(`async () => {${body.slice(0, start)}\n}`)) return script;
  }
  return `(async () => {${code}\n})()`;
}

/** Runs in the page. Errors come back as values, so that they are not mistaken for Playwright's own. */
async function run(script: string, toJson: () => Promise<string>): Promise<{ json?: string; error?: string }> {
  try {
    const value: unknown = await Reflect.get(globalThis, 'eval')(script);
    const hasNoJson = typeof value === 'symbol' || (typeof value === 'number' && !Number.isFinite(value));
    return { json: await toJson.call(Promise.resolve(hasNoJson ? String(value) : value)) };
  } catch (error) {
    return { error: String(error) };
  }
}

export async function evaluateUserCode(frame: Frame, code: string): Promise<unknown> {
  const expression = `(${run})(${JSON.stringify(asScript(code))}, ${PAGE_SCRIPTS.valueToJson})`;
  const { json, error } = await frame.evaluate<Awaited<ReturnType<typeof run>>>(expression);
  if (error !== undefined) throw new BrowserError('SCRIPT_ERROR', `The script failed: ${error}`);
  return json === undefined ? undefined : JSON.parse(json);
}
