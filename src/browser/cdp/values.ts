// The page's own world: running the user's code in it, and putting what it logs into words.
import type { Protocol } from 'devtools-protocol';
import { BrowserError } from '../../errors.js';
import { asGone, describeException } from './script.js';
import type { Session } from './session.js';

const GROUP = 'praisonai-evaluate';

/** Runs in the page. It awaits a promise, and gives JSON for what has none. */
export const VALUE_TO_JSON = `async function () {
  const parents = [];
  return JSON.stringify(await this, function (key, value) {
    if (typeof value === 'bigint' || typeof value === 'function' || value instanceof Error || value instanceof RegExp) return String(value);
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Node) return value.outerHTML ?? value.documentElement?.outerHTML ?? value.textContent;
    if (value === window) return '[Window]';
    parents.length = parents.indexOf(this) + 1;
    if (parents.includes(value)) return '[Circular]';
    const plain = value instanceof Map ? Object.fromEntries(value) : !Array.isArray(value) && value[Symbol.iterator] ? [...value] : value;
    parents.push(value, plain);
    return plain;
  });
}`;

export async function evaluate(session: Session, code: string): Promise<unknown> {
  const checked = (response: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject => {
    if (!response.exceptionDetails) return response.result;
    throw new BrowserError(
      'SCRIPT_ERROR',
      `The script failed: ${describeException(response.exceptionDetails).split('\n    at ')[0]}`,
    );
  };
  // The console's own mode allows `await` at the top level, and declaring a name a second time.
  const run = (expression: string): Promise<Protocol.Runtime.EvaluateResponse> =>
    session
      .send('Runtime.evaluate', { expression, replMode: true, userGesture: true, objectGroup: GROUP })
      .catch(asGone);
  try {
    let response = await run(code);
    if (response.exceptionDetails?.exception?.description?.startsWith('SyntaxError: Illegal return'))
      response = await run(`(async () => {${code}\n})()`);
    const { objectId, value, unserializableValue, description, type } = checked(response);
    if (!objectId || type === 'symbol') return unserializableValue ?? (type === 'symbol' ? description : value);
    const json = checked(
      await session
        .send('Runtime.callFunctionOn', { objectId, functionDeclaration: VALUE_TO_JSON, awaitPromise: true })
        .catch(asGone),
    );
    return json.value === undefined ? undefined : JSON.parse(json.value);
  } finally {
    session.notify('Runtime.releaseObjectGroup', { objectGroup: GROUP });
  }
}

export function describeValue(object: Protocol.Runtime.RemoteObject): string {
  const { value, unserializableValue, description, preview, subtype, type } = object;
  if (!preview || (subtype && subtype !== 'array'))
    return type === 'string' ? value : (unserializableValue ?? description ?? String(value));
  const shown = ({ type, value }: Protocol.Runtime.PropertyPreview): string =>
    type === 'string' ? JSON.stringify(value) : (value ?? type);
  const parts = preview.properties.map((property) =>
    subtype ? shown(property) : `${property.name}: ${shown(property)}`,
  );
  const list = [...parts, ...(preview.overflow ? ['…'] : [])].join(', ');
  return subtype ? `[${list}]` : `{${list}}`;
}
