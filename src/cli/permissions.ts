import { Flags, type Interfaces } from '@oclif/core';
import { refuseInput } from '../errors.js';
import { isCodeSource } from '../guard/one-time-codes.js';
import type { Permissions } from '../guard/permissions.js';
import { siteUrl } from '../guard/urls.js';
import type { Env } from '../options.js';
import { checkDomainPatterns } from '../page/domains.js';
import { resolveInputFiles } from '../system/files.js';
import type { Caller } from './caller.js';

const repeatable = { multiple: true, multipleNonGreedy: true, helpGroup: 'PERMISSION' } as const;

export const permissionFlags = {
  secret: Flags.string({
    description: 'An environment variable whose value the model must not see; it reads {{NAME}}',
    helpValue: 'NAME',
    ...repeatable,
  }),
  totp: Flags.string({
    description: "An environment variable with an authenticator app's key; {{NAME}} is then the current code",
    helpValue: 'NAME',
    ...repeatable,
  }),
  site: Flags.string({
    description: 'A site that private text may go to and come from',
    helpValue: 'HOST',
    ...repeatable,
  }),
  'allow-domain': Flags.string({
    description: 'Block requests to any host but these; *.example.com includes subdomains',
    helpValue: 'HOST',
    ...repeatable,
  }),
  file: Flags.string({ description: 'A file that may be uploaded', helpValue: 'FILE', ...repeatable }),
  'allow-scripts': Flags.boolean({ description: 'Let the model run scripts in the page', helpGroup: 'PERMISSION' }),
};

export type PermissionFlags = Partial<Interfaces.InferredFlags<typeof permissionFlags>>;

/** Sites show a key in groups of letters, beside a QR code with the whole address. */
function asCodeSource(name: string, value: string): string {
  const key = value.replace(/[\s=-]/g, '').toUpperCase();
  if (isCodeSource(value.trim())) return value.trim();
  if (/^[A-Z2-7]{16,}$/.test(key)) return `otpauth://totp/${name}?secret=${key}`;
  return refuseInput(`--totp ${name}: that is not an authenticator's key, which has 16 or more of A-Z and 2-7.`);
}

/** The values of `--secret` and `--totp`, by name. */
function readSecrets({ secret = [], totp = [] }: PermissionFlags, env: Env): Record<string, string> {
  const read = (flag: string, name: string): string => {
    // What is not a name may be the secret itself, so it is not repeated.
    if (!/^[a-z_]\w*$/i.test(name)) refuseInput(`${flag} takes the name of an environment variable, not its value.`);
    return env[name] || refuseInput(`${flag} ${name}: that environment variable is not set.`);
  };
  return Object.fromEntries([
    ...secret.map((name) => [name, read('--secret', name)]),
    ...totp.map((name) => [name, asCodeSource(name, read('--totp', name))]),
  ]);
}

export function readPermissions(flags: PermissionFlags, { env, cwd }: Pick<Caller, 'env' | 'cwd'>): Permissions {
  const { file = [], 'allow-domain': allowedDomains, 'allow-scripts': allowScripts } = flags;
  checkDomainPatterns(allowedDomains);
  return {
    secrets: readSecrets(flags, env),
    sites: flags.site?.map(siteUrl),
    allowedDomains,
    files: resolveInputFiles(file, cwd),
    allowScripts,
  };
}

/** Where no person names the start page, only `--allow-domain` can say where secrets belong. */
export function requireSecretSites({ secrets = {}, allowedDomains }: Permissions): void {
  if (Object.keys(secrets).length === 0 || (allowedDomains && !allowedDomains.includes('*'))) return;
  refuseInput('--secret needs --allow-domain here, to name the sites where a secret may be typed.');
}
