import { parseTarget } from '../../page/target.js';
import type { StepAction } from '../loop/events.js';

type Word = string | number | false | undefined;

const words = (...parts: Word[]): string => parts.filter(Boolean).join(' ');
const list = (items: string | string[]): string => [items].flat().map(quote).join(', ');

function quote(text: string): string {
  return JSON.stringify(text);
}

function targetOf(target: string): string {
  const { kind } = parseTarget(target);
  return kind === 'named' || kind === 'ref' ? target : `selector ${quote(target)}`;
}

/** Writes a step so that `parseLiteralGoal` reads it back. Options that only change what is shown are left out. */
export function formatStep(step: StepAction): string {
  switch (step.action) {
    case 'navigate':
      return `go to ${/^https?:\/\/[\w/:.?=&%#~+-]*[\w/]$/.test(step.url) ? step.url : quote(step.url)}`;
    case 'back':
    case 'forward':
      return `go ${step.action}`;
    case 'click':
      return words(
        `${step.double ? 'double-' : ''}${step.right ? 'right-' : ''}click`,
        step.target && targetOf(step.target),
        step.x !== undefined && `at ${step.x},${step.y}`,
        step.modifiers?.length && `holding ${step.modifiers.join('+')}`,
      );
    case 'type':
      return words('fill', targetOf(step.target), 'with', quote(step.text), step.submit && 'and submit');
    case 'select':
      return `select ${list(step.option)} from ${targetOf(step.target)}`;
    case 'check':
    case 'uncheck':
    case 'hover':
      return `${step.action} ${targetOf(step.target)}`;
    case 'press':
      return words(
        'press',
        /^(?:Enter|Escape|Tab)$/.test(step.key) ? step.key : quote(step.key),
        step.target && `in ${targetOf(step.target)}`,
      );
    case 'scroll':
      return words(
        'scroll',
        /^(?:top|bottom)$/.test(step.direction) && 'to the',
        step.direction,
        step.pixels && `${step.pixels} pixels`,
        step.target && `in ${targetOf(step.target)}`,
      );
    case 'drag':
      return `drag ${targetOf(step.from)} to ${targetOf(step.to)}`;
    case 'upload':
      return `upload ${list(step.files)} to ${targetOf(step.target)}`;
    case 'dialog':
      return words(step.response, 'dialog', step.text !== undefined && `with ${quote(step.text)}`);
    case 'wait':
      return words(
        'wait',
        step.seconds && `${step.seconds} seconds`,
        step.url && `for url ${quote(step.url)}`,
        step.text && `for ${quote(step.text)}`,
        step.target && `for element ${targetOf(step.target)}`,
        step.gone && 'to go',
      );
    case 'expect':
      return words(
        'expect',
        step.effect && `a ${step.effect}`,
        step.gone && 'no',
        step.url && `url ${quote(step.url)}`,
        step.text && quote(step.text),
      );
    case 'content':
      return step.target ? `read element ${targetOf(step.target)}` : 'read the page';
    case 'snapshot':
      return words('snapshot', step.scope && targetOf(step.scope), step.find && `matching ${quote(step.find)}`);
    case 'screenshot':
      return 'take a screenshot';
    case 'js':
      return `run script ${quote(step.code)}`;
    case 'tabs':
      if (step.new) return `open tab ${quote(step.new)}`;
      if (step.close) return `close tab ${quote(step.close)}`;
      return step.focus ? `switch to tab ${quote(step.focus)}` : 'list tabs';
    case 'handover':
      return `hand over ${quote(step.reason)}`;
    default:
      return step.action;
  }
}
