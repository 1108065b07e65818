import type { FinalStatus } from '../../src/agent/loop/events.js';
import type { Answer, Question, StepView } from '../../src/bridge/protocol.js';

export interface Settings {
  /** Empty: the address that this folder is paired with. */
  bridgeServerUrl: string;
  preferBridge: boolean;
  fallbackToBuiltIn: boolean;
  maxSteps: number;
  confirmActions: boolean;
}

const DEFAULT_SETTINGS: Settings = {
  bridgeServerUrl: '',
  preferBridge: true,
  fallbackToBuiltIn: true,
  maxSteps: 20,
  confirmActions: false,
};

export function readSettings(): Promise<Settings> {
  return chrome.storage.local.get<Settings>(DEFAULT_SETTINGS);
}

export interface LinkStatus {
  /** `unpaired`: this folder has no token. `refused`: the server there does not hold the same one. */
  state: 'connected' | 'disconnected' | 'unpaired' | 'refused';
  url?: string;
}

export interface LinkConfig {
  url: string;
  version: string;
}

/** Between the offscreen document and the service worker. Bridge messages pass as text, parsed only at the ends. */
export type FromRelay = { text: string } | { status: LinkStatus };
export type ToRelay = { text: string } | { config: LinkConfig } | { inSession: boolean };

export const RELAY_PORT = 'offscreen';
export const KEEP_ALIVE_PORT = 'keepAlive';
export const WAKE_RELAY = 'wake-relay';
export const WORKER_STOPPED = "Chrome stopped the extension's service worker. Try again.";

export interface RunView {
  goal: string;
  /** Who asked: this panel, a program with a goal, or page commands. */
  origin: 'panel' | 'client' | 'commands';
  status: 'running' | FinalStatus;
  steps: StepView[];
  question?: Question;
  answer?: string;
  error?: string;
  /** Unix milliseconds. */
  startedAt: number;
  endedAt?: number;
}

/** What the panel shows. It lives in `storage.session`, which outlasts both the panel and the service worker. */
export interface View {
  link: LinkStatus;
  run: RunView | null;
  notice: string | null;
  /** The goal being written. */
  draft: string;
}

export const EMPTY_VIEW: View = { link: { state: 'disconnected' }, run: null, notice: null, draft: '' };

export async function readHistory(): Promise<RunView[]> {
  return (await chrome.storage.local.get<{ history: RunView[] }>({ history: [] })).history;
}

export type PanelCommand =
  | { command: 'start'; goal: string; windowId?: number }
  | { command: 'stop' }
  | { command: 'wake' }
  | ({ command: 'answer' } & Answer);

/** Chrome shows these under "service worker" and "offscreen.html" on its extensions page. */
export function log(part: 'PraisonAI' | 'Bridge', text: string): void {
  console.log(`[${part}] ${text}`);
}
