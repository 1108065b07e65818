import { BrowserError } from '../errors.js';

const SCHEMES = [
  'http:',
  'https:',
  'file:',
  'about:',
  'data:',
  'chrome:',
  'edge:',
  'chrome-extension:',
  'view-source:',
];
const LOCAL_HOST = /^(localhost|[\w.-]+\.localhost|\d+(\.\d+){3}|\[[\da-f:]+\])(?=$|[:/?#])/i;
const BARE_HOST = /^([^\s/:@.]+(\.[^\s/:@.]+)+(:\d+)?|[\w-]+:\d+)(?=$|[/?#])/;

/** Reads an address as an address bar would, short of searching: `example.com` is `https://example.com/`. */
export function parseAddress(address: string): string {
  const text = address.trim();
  const scheme = LOCAL_HOST.test(text) ? 'http://' : BARE_HOST.test(text) ? 'https://' : '';
  const url = URL.parse(scheme + text);
  if (url && SCHEMES.includes(url.protocol)) return url.href;
  throw new BrowserError('INVALID_INPUT', `Invalid URL: ${address}. Give an address such as https://example.com.`);
}

export function withoutLogin(address: string): string {
  return address.replace(/^(https?:\/\/)[^/?#]*@/i, '$1');
}
