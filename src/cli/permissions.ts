import { Flags, type Interfaces } from '@oclif/core';
import { refuseInput } from '../errors.js';
import type { Permissions } from '../guard/permissions.js';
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
  'allow-domain': Flags.string({
    description: 'Block requests to any host but these; *.example.com includes subdomains',
    helpValue: 'HOST',
    ...repeatable,
  }),
  file: Flags.string({ description: 'A file that may be uploaded', helpValue: 'FILE', ...repeatable }),
  'allow-scripts': Flags.boolean({ description: 'Let the model run scripts in the page', helpGroup: 'PERMISSION' }),
};

export type PermissionFlags = Partial<Interfaces.InferredFlags<typeof permissionFlags>>;

/** The values of `--secret`, by name. */
function readSecrets(names: string[], env: Env): Record<string, string> {
  const read = (name: string): string => {
    // What is not a name may be the secret itself, so it is not repeated.
    if (!/^[a-z_]\w*$/i.test(name)) refuseInput('--secret takes the name of an environment variable, not its value.');
    return env[name] || refuseInput(`--secret ${name}: that environment variable is not set.`);
  };
  return Object.fromEntries(names.map((name) => [name, read(name)]));
}

export function readPermissions(flags: PermissionFlags, { env, cwd }: Pick<Caller, 'env' | 'cwd'>): Permissions {
  const { secret = [], file = [], 'allow-domain': allowedDomains, 'allow-scripts': allowScripts } = flags;
  checkDomainPatterns(allowedDomains);
  return { secrets: readSecrets(secret, env), allowedDomains, files: resolveInputFiles(file, cwd), allowScripts };
}

/** Where no person names the start page, only `--allow-domain` can say where secrets belong. */
export function requireSecretSites({ secrets = {}, allowedDomains }: Permissions): void {
  if (Object.keys(secrets).length === 0 || (allowedDomains && !allowedDomains.includes('*'))) return;
  refuseInput('--secret needs --allow-domain here, to name the sites where a secret may be typed.');
}
