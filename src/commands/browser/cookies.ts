import { Flags } from '@oclif/core';
import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Values } from '../../cli/base-command.js';
import { refuseInput } from '../../errors.js';

const ofSet = { dependsOn: ['set'] };

export default class Cookies extends actionCommand('cookies', {
  omit: ['set'],
  flags: {
    set: Flags.string({ description: 'A cookie to set', helpValue: 'NAME=VALUE', multiple: true }),
    domain: Flags.string({ description: "Its domain (default: the page's host)", helpValue: 'HOST', ...ofSet }),
    path: Flags.string({ description: 'Its path (default /)', helpValue: 'PATH', ...ofSet }),
    expires: Flags.integer({
      description: 'Its end, in Unix seconds (default: with the browser)',
      helpValue: 'TIME',
      ...ofSet,
    }),
    'http-only': Flags.boolean({ description: 'Hide it from scripts', ...ofSet }),
    secure: Flags.boolean({ description: 'Send it over HTTPS only', ...ofSet }),
    'same-site': Flags.string({ description: 'Its SameSite policy', options: ['Strict', 'Lax', 'None'], ...ofSet }),
  },
  dataKey: 'cookies',
  examples: ['', '--all --json', '--set theme=dark', '--clear'],
}) {
  protected override fields(given: Given): Values {
    const { domain, path, expires, secure, 'http-only': httpOnly, 'same-site': sameSite } = given;
    const set = (given.set as string[] | undefined)?.map((pair) => {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
      if (name === undefined) refuseInput('--set takes NAME=VALUE, such as theme=dark.');
      return { name, value, domain, path, expires, secure, httpOnly, sameSite };
    });
    return { ...super.fields(given), set };
  }
}
