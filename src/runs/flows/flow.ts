// The flow file: literal steps, one a line, after a few lines that declare things.

import { parseLiteralGoal } from '../../agent/literal/parse.js';
import type { LiteralStep } from '../../agent/loop/events.js';
import { refuseInput } from '../../errors.js';
import { placeholdersIn } from '../../guard/redactor.js';
import { targetsOf } from '../../guard/traits.js';
import { parseTarget } from '../../page/target.js';
import { readTextFile } from '../../system/files.js';
import { clip } from '../../text.js';

export const FLOW_FORMAT = 1;
const MAX_FLOW_LENGTH = 1_000_000;
const MAX_FLOW_STEPS = 2000;

const FORMAT_LINE = /^flow\s+format\s+(\d+)$/i;
const SECRET_LINE = /^secret\s+([a-z_]\w*)$/i;

export interface FlowStep {
  /** It may hold `{{name}}`. */
  step: LiteralStep;
  /** As it was written. */
  source: string;
  /** From 1. */
  line: number;
}

export interface Flow {
  /** What messages call it: its path, as a rule. */
  name: string;
  text: string;
  steps: FlowStep[];
  /** The placeholders that variables fill. */
  variables: string[];
  /** The placeholders that secrets fill: those declared so, and those in capitals. */
  secrets: string[];
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

export function isSecretName(name: string): boolean {
  return name === name.toUpperCase();
}

function faultIn(step: LiteralStep): string | undefined {
  const ref = targetsOf(step).find(([, target]) => parseTarget(target).kind === 'ref');
  return ref && `the ref ${ref[1]} means nothing in another run. Name the element, such as button "Save".`;
}

/** Reads a flow's text, all of it before anything runs. `name` stands for it in messages. */
export function parseFlow(text: string, name: string): Flow {
  if (text.length > MAX_FLOW_LENGTH) refuseInput(`${name} is longer than ${MAX_FLOW_LENGTH} characters. Split it up.`);
  const steps: FlowStep[] = [];
  const declared: string[] = [];
  for (const [index, written] of linesOf(text).entries()) {
    const line = index + 1;
    const content = written.trim();
    if (!content || content.startsWith('#')) continue;
    const format = FORMAT_LINE.exec(content)?.[1];
    const secret = SECRET_LINE.exec(content)?.[1];
    if (format && Number(format) !== FLOW_FORMAT)
      refuseInput(
        `${name} has flow format ${format}, and this version reads ${FLOW_FORMAT}. Update praisonai-browser.`,
      );
    if (secret) declared.push(secret);
    if (format || secret) continue;

    const parsed = parseLiteralGoal(content);
    if (!parsed.literal) {
      refuseInput(
        `${name}, line ${line}: this is not a step: ${clip(parsed.unclear, 100)}\n` +
          'Write it like: fill "Email" with "ada@example.com". A comment has a line of its own, and starts with #.',
      );
    }
    for (const [place, step] of parsed.steps.entries()) {
      const fault = faultIn(step);
      if (fault) refuseInput(`${name}, line ${line}: ${fault}`);
      steps.push({ step, source: parsed.sources[place] ?? content, line });
    }
    if (steps.length > MAX_FLOW_STEPS) refuseInput(`${name} has more than ${MAX_FLOW_STEPS} steps. Split it up.`);
  }
  if (steps.length === 0)
    refuseInput(
      `${name} holds no steps. Write one a line, or record them with: praisonai browser run GOAL --save FILE`,
    );
  const used = [...new Set(steps.flatMap(({ source }) => placeholdersIn(source)))];
  const secrets = used.filter((each) => declared.includes(each) || isSecretName(each));
  return { name, text, steps, secrets, variables: used.filter((each) => !secrets.includes(each)) };
}

export async function loadFlow(path: string, cwd: string): Promise<Flow> {
  return parseFlow(await readTextFile(path, cwd), path);
}
