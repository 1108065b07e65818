import { join } from 'node:path';
import type { RunOutcome, RunSubscriber } from '../../agent/loop/events.js';
import { runAgent } from '../../agent/loop/loop.js';
import type { AgentOptions } from '../../agent/loop/options.js';
import type { Image } from '../../agent/model/model.js';
import { writeNewFile } from '../../browser/chrome/downloads.js';
import { BrowserError, messageOf } from '../../errors.js';
import { sendsInput } from '../../page/remote-call.js';
import { readTextFile } from '../../system/files.js';
import { withStore } from '../store/open.js';
import type { StoredJob } from '../store/records.js';
import type { SessionStore } from '../store/store.js';

export interface SessionOptions extends Omit<AgentOptions, 'screenshots' | 'saveScreenshot'> {
  /** The state folder. */
  home: string;
  /** The engine's name, for the history. */
  engine: string;
  job?: StoredJob;
  /** False keeps the session out of the history. */
  record?: boolean;
  /** An absolute folder that gets a screenshot after each step. */
  screenshotsDir?: string;
}

function recordingTo(store: SessionStore, sessionId: string, engine: string, job?: StoredJob): RunSubscriber {
  let url = '';
  return {
    onStart: (run) => store.start(run, engine, job),
    onAction: (step) => (sendsInput(step.action.action) ? store.beginStep(sessionId, step, url) : undefined),
    onStep(step): Promise<void> {
      url = step.url;
      return store.addStep(sessionId, step);
    },
    onPassword(redact): Promise<void> {
      url = redact(url);
      return store.scrub(sessionId, redact);
    },
    onEnd: (outcome) => store.finish(outcome),
  };
}

async function saveStepImage(folder: string, { base64, format }: Image, stepNumber: number): Promise<string> {
  const name = `step-${String(stepNumber).padStart(3, '0')}.${format === 'jpeg' ? 'jpg' : 'png'}`;
  try {
    return await writeNewFile(folder, name, Buffer.from(base64, 'base64'));
  } catch (error) {
    throw new BrowserError('ENVIRONMENT', `Cannot write a screenshot to ${folder} (${messageOf(error)}).`);
  }
}

/**
 * Runs a goal in a tab that is open, and keeps its history and screenshots. It prints nothing, leaves the tab open,
 * and throws only if the history cannot be opened.
 */
export function runSession({
  home,
  engine,
  job,
  record = true,
  screenshotsDir,
  ...options
}: SessionOptions): Promise<RunOutcome> {
  const { sessionId = crypto.randomUUID(), subscribers = [] } = options;
  const folder = screenshotsDir ?? join(home, 'browser_screenshots', sessionId);
  // The store saves a step before the others show it. It gets the outcome last, so that it has their artifacts too.
  const runWith = ({ onEnd, ...first }: RunSubscriber = {}): Promise<RunOutcome> =>
    runAgent({
      ...options,
      sessionId,
      screenshots: screenshotsDir !== undefined,
      saveScreenshot: (image, stepNumber) => saveStepImage(folder, image, stepNumber),
      readDownload: (path) => readTextFile(path, '.'),
      subscribers: [first, ...subscribers, { onEnd }],
    });
  return record ? withStore(home, (store) => runWith(recordingTo(store, sessionId, engine, job))) : runWith();
}
