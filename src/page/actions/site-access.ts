// What a staging site asks of its visitors: headers, an HTTP login, trust in its own certificate.
import { refuseInput } from '../../errors.js';
import { z } from '../../zod.js';
import { unsupported } from '../driver.js';
import { type Login, loginIn, type RequestRules } from '../request-rules.js';
import type { Turn } from '../turn.js';
import { flag } from './define.js';

const HEADER = /^([\w!#$%&'*+.^`|~-]+):[ \t]*([\t\x20-\x7e]*)$/;
/** Chrome refuses a request that sets one of these, or replaces the value with its own. */
const BROWSERS_OWN =
  /^(?:host|connection|content-length|cookie2?|keep-alive|proxy-.*|referer|set-cookie|te|trailer|transfer-encoding|upgrade):/i;

export const accessFields = {
  header: z
    .array(
      z
        .string()
        .regex(HEADER, 'write it as "NAME: VALUE", on one line and in ASCII')
        .refine((line) => !BROWSERS_OWN.test(line), 'the browser sets that header itself. For a cookie, use cookies'),
    )
    .optional()
    .describe('"NAME: VALUE", sent to this origin only, from now on'),
  auth: z
    .string()
    .regex(/:/, 'write it as USER:PASSWORD')
    .optional()
    .describe("USER:PASSWORD for this origin's HTTP login"),
  trustCertificate: flag("Accept this origin's certificate from now on, whoever signed it"),
};

type Access = z.infer<z.ZodObject<typeof accessFields>>;

export interface Admission {
  /** The address to open. */
  url: string;
  /** What came of the login, if one was given. */
  login?: { wasAsked: boolean; forget(): Promise<void> };
}

function splitLogin(auth: string): Login {
  const colon = auth.indexOf(':');
  return { username: auth.slice(0, colon), password: auth.slice(colon + 1) };
}

async function offerLogin(rules: RequestRules, origin: string, credentials: Login): Promise<Admission['login']> {
  const name = `login ${origin}`;
  const login = { wasAsked: false, forget: () => rules.set(name, undefined) };
  await rules.set(name, {
    pattern: `${origin}/*`,
    logIn(asker) {
      if (asker !== origin) return undefined;
      login.wasAsked = true;
      return credentials;
    },
  });
  return login;
}

/** Sets up the tab for the address's origin. A page whose own address holds a login cannot `fetch`, so that is taken out. */
export async function prepareAccess(turn: Turn, address: string, access: Access): Promise<Admission> {
  const { header = [], auth, trustCertificate } = access;
  const { requests, canTrustCertificates } = turn.pages.context;
  const url = new URL(address);
  const { origin } = url;
  const credentials = auth === undefined ? loginIn(url) : splitLogin(auth);
  const isAsked = header.length > 0 || auth !== undefined || trustCertificate;
  if (!isAsked && !(credentials && requests)) return { url: address };
  if (!/^https?:/.test(origin)) refuseInput('Headers, logins and certificates belong to an http or https address.');
  if (trustCertificate && url.protocol !== 'https:') refuseInput(`${origin} has no certificate. Use https.`);
  if (trustCertificate && !canTrustCertificates) unsupported("trust one site's certificate");
  const rules = requests ?? unsupported('keep headers or a login to one origin');

  const isOwn = (other: string): boolean => URL.parse(other)?.origin === origin;
  return turn.ask(async () => {
    for (const line of header) {
      const [, name = '', value = ''] = HEADER.exec(line) ?? [];
      const headers = { [name.toLowerCase()]: value.trim() };
      const decide = (other: string) => (isOwn(other) ? { headers } : undefined);
      await rules.set(`header ${origin} ${name.toLowerCase()}`, { pattern: `${origin}/*`, decide });
    }
    if (trustCertificate) await rules.set(`certificate ${origin}`, { trustedHost: url.host });
    url.username = url.password = '';
    return { url: url.href, login: credentials && (await offerLogin(rules, origin, credentials)) };
  });
}
