import { Flags } from '@oclif/core';
import { BrowserError, messageOf, type PluginContext } from 'praisonai-browser/plugin';
import { JobQueue } from './job-queue.js';

const DEFAULT_URL = 'redis://127.0.0.1:6379';
const helpGroup = 'QUEUE';

export const addressFlags = {
  redis: Flags.string({
    description: `The server (default: PRAISONAI_REDIS_URL, else ${DEFAULT_URL})`,
    helpValue: 'URL',
    helpGroup,
  }),
  queue: Flags.string({ description: 'Which queue on that server', helpValue: 'NAME', default: 'default', helpGroup }),
};

/** Opens the queue that the flags name, for as long as `use` takes. */
export async function withQueue<Value>(
  { env, signal }: PluginContext['caller'],
  { redis, queue: name, patient }: { redis?: string; queue: string; patient?: boolean },
  use: (queue: JobQueue) => Promise<Value>,
): Promise<Value> {
  const url = URL.parse(redis ?? (env.PRAISONAI_REDIS_URL || DEFAULT_URL));
  // The address is not repeated, since it may hold a password.
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol)) {
    throw new BrowserError(
      'INVALID_INPUT',
      `The Redis address is not a URL like ${DEFAULT_URL}, or rediss:// for TLS.`,
    );
  }
  if (!/^[\w.-]{1,64}$/.test(name)) {
    throw new BrowserError(
      'INVALID_INPUT',
      "A queue's name has up to 64 letters, digits, dots, dashes and underscores.",
    );
  }
  const queue = await JobQueue.open(url, name, signal, patient);
  try {
    return await use(queue);
  } catch (error) {
    if (error instanceof BrowserError) throw error;
    const advice = 'Part of the work may be done: see "queue status" before you try again.';
    throw new BrowserError('ENVIRONMENT', `Redis at ${url.host} failed (${messageOf(error)}). ${advice}`);
  } finally {
    await queue.close();
  }
}
