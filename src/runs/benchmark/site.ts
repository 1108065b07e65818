import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../../host/host.js';

type Fields = Record<string, string>;

interface Customer {
  name: string;
  city: string;
  number: string;
  suspended: boolean;
}

/** All that the example site knows, and so all that a visitor can change. */
export interface SiteState {
  codes: Record<'coupon' | 'tracking' | 'username' | 'warranty' | 'report', string>;
  registrations: Fields[];
  usernames: string[];
  messages: Fields[];
  bookings: Fields[];
  returns: Fields[];
  subscribers: string[];
  cookieChoice: string | null;
  cart: Record<string, number>;
  coupon: string | null;
  orders: object[];
  signedIn: boolean;
  profile: { name: string; news: boolean; shipping: boolean; deleted: boolean };
  traces: string[];
  customers: Customer[];
  currency: string;
  feedback: Fields[];
  giftCards: Fields[];
  board: Fields;
  archived: string[];
  approvals: string[];
  warranties: string[];
  helpful: string[];
  parts: { code: string; supplier: string; stock: number; price: number; weight: number; shelf: string }[];
  /** Quantities, by a part's code. */
  delivery: Record<string, number>;
  invoice: Record<string, number>;
  purchases: Record<string, number>;
  disputes: Record<string, boolean>;
  tickets: { id: string; from: string; closed: boolean }[];
  nightLog: number[];
  audits: number[];
}

export interface ExampleSite {
  url: string;
  state: SiteState;
  stop(): Promise<void>;
}

/** The site ships as plain JavaScript beside the compiled code. */
export async function startExampleSite(): Promise<ExampleSite> {
  const site = await import(pathToFileURL(join(PACKAGE_ROOT, 'examples', 'site', 'server.js')).href);
  return site.startExampleSite();
}
