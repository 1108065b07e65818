import { renderResult } from '../../page/results.js';
import type { StoredSession, StoredStep } from './records.js';

/** Such as `2026-01-31 09:05:00`, in local time. */
export function formatTime(unixSeconds: number): string {
  return new Date(unixSeconds * 1000).toLocaleString('sv-SE');
}

/** How long it took, if it has ended. */
export function durationOf({ metadata, started_at, ended_at }: StoredSession): number | undefined {
  return metadata.usage?.totalMs ?? (ended_at === null ? undefined : (ended_at - started_at) * 1000);
}

/** A step by the Python tool has no description, so its action is shown as it was stored. */
export function describeAction({ action, action_result }: StoredStep): string {
  return action.action === 'done' ? 'done' : (action_result.description ?? JSON.stringify(action));
}

/** Whether its input went out, with nothing to show what came of it. */
export const isUnknown = ({ action_result }: StoredStep): boolean => action_result.code === 'OUTCOME_UNKNOWN';

export function describeOutcome({ action_result: { message, error, effects = {} } }: StoredStep): string {
  return renderResult({ message: message ?? error ?? '', effects });
}
