import { quoted, sentence } from '../../page/actions/spelling.js';
import { definitionOf } from '../../page/actions.js';
import type { StepAction } from '../loop/events.js';

/** Writes a step so that `parseLiteralGoal` reads it back. Options that only change what is shown are left out. */
export function formatStep(step: StepAction): string {
  if (step.action === 'done') return step.action;
  if (step.action === 'tool') return `${step.name} ${step.subject}`;
  if (step.action === 'handover') return `hand over ${quoted(step.reason)}`;
  if (step.action !== 'expect') return definitionOf(step.action).write?.(step) ?? step.action;
  const { effect, gone, url, text } = step;
  return sentence('expect', effect && `a ${effect}`, gone && 'no', url && `url ${quoted(url)}`, text && quoted(text));
}
