import { messageOf, refuseInput } from '../errors.js';

/** `source` names the text in an error, and `fromFile` says how to give it in a file. */
export function parseSchema(text: string, source: string, fromFile: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const example = `'{"name": "string", "price": "number"}'`;
    // Windows PowerShell and cmd take the quotes out of an argument.
    const orFile = text.includes('"') ? '' : ` If your shell drops the quotes, use ${fromFile}.`;
    return refuseInput(`${source} is not JSON (${messageOf(error)}). Write it like ${example}.${orFile}`);
  }
}
