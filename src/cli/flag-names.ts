import { rewordOptions } from '../options.js';

/** The options whose flag is not their name in kebab case. */
const FLAGS: Record<string, string> = {
  startUrl: 'url',
  timeoutMs: 'timeout',
  allowedDomains: 'allow-domain',
  secrets: 'secret',
  files: 'file',
  sites: 'site',
  variables: 'var',
};

export function flagName(option: string): string {
  return option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** A message from a lower layer, with each option that it names written as the flag that sets it. */
export function withFlagNames(message: string): string {
  return rewordOptions(message, (name, value) => {
    const flag = FLAGS[name] ?? flagName(name);
    return value === 'false' ? `--no-${flag}` : `--${flag}${value ? ` ${value}` : ''}`;
  });
}
