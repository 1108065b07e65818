// Fills a goal's variables, saves a run as a flow, and mends a flow after a model took over.

import { readFile } from 'node:fs/promises';
import { fillStep } from '../../agent/literal/fill.js';
import { parseLiteralGoal } from '../../agent/literal/parse.js';
import type { RunOutcome } from '../../agent/loop/events.js';
import { BrowserError, refuseInput } from '../../errors.js';
import { placeholdersIn } from '../../guard/redactor.js';
import { option } from '../../options.js';
import { decodeText, prepareOutputPath, writeOutputFile } from '../../system/files.js';
import type { RunRequest } from '../runner/runner.js';
import { type Flow, isSecretName, parseFlow } from './flow.js';
import { FlowRecorder, failedStepIndex } from './recorder.js';
import { checkFlowReplaceable, saveFlow } from './saved-flows.js';
import { checkAllUsed, fillGoal, readVariables, type Variables } from './variables.js';

/** A run, and what has to be done after it. */
export interface FlowRun {
  request: RunRequest;
  finish(outcome: RunOutcome): Promise<RunOutcome>;
}

interface Surroundings {
  cwd: string;
  secrets?: Record<string, string>;
  /** Shows the user a line beside the result. */
  tell(text: string): void;
}

/** `write` is called after a success only, and gives the path that it wrote. If it throws, the command fails. */
function afterSuccess(write: (outcome: RunOutcome) => Promise<string | undefined>): FlowRun['finish'] {
  return async (outcome) => {
    if (!outcome.success) return outcome;
    try {
      const flow = await write(outcome);
      return flow ? { ...outcome, artifacts: { ...outcome.artifacts, flow } } : outcome;
    } catch (error) {
      const message = `The run succeeded, but its flow was not written. ${BrowserError.from(error).message}`;
      return { ...outcome, success: false, error: { error: message, code: 'ENVIRONMENT' } };
    }
  };
}

function checkGoalVariables(goal: string, variables: Variables, secrets: string[]): void {
  const names = [...new Set(placeholdersIn(goal))].filter((it) => !isSecretName(it) && !secrets.includes(it));
  checkAllUsed(variables, names, 'The goal');
  const missing = names.find((name) => !Object.hasOwn(variables, name));
  if (missing) refuseInput(`The goal uses {{${missing}}}. Add ${option('variables', `${missing}=…`)}`);
}

/** A typed text is traced back to its variable by its value, so the values must differ. */
function checkDistinct(variables: Variables): void {
  const values = Object.values(variables).map((value) => value.trim().toLowerCase());
  const unclear = Object.keys(variables).find((_, index) => !values[index] || values.indexOf(values[index]) < index);
  if (!unclear) return;
  refuseInput(
    `To save this goal, give ${option('variables', unclear)} a value that is not empty and that no other variable has.`,
  );
}

/** A goal with its variables filled in, to be saved as a flow if `save` names a file. */
export async function prepareGoal(
  goal: string,
  options: { variables?: string[]; save?: string; force?: boolean; home: string },
  { cwd, secrets = {}, tell }: Surroundings,
): Promise<FlowRun> {
  const asItIs = { request: { goal }, finish: async (outcome: RunOutcome) => outcome };
  if (options.variables === undefined && options.save === undefined) return asItIs;
  const variables = readVariables(options.variables);
  checkGoalVariables(goal, variables, Object.keys(secrets));
  const parsed = parseLiteralGoal(goal);
  const written = parsed.literal ? parsed.steps : [];
  const request = parsed.literal
    ? { goal, steps: written.map((step) => fillStep(step, variables, Object.keys(secrets))) }
    : { goal: options.variables ? fillGoal(goal, variables) : goal };
  if (options.save === undefined) return { ...asItIs, request };

  if (!parsed.literal) checkDistinct(variables);
  const file = prepareOutputPath(options.save, cwd);
  const destination = { ...options, file };
  await checkFlowReplaceable(destination);
  const recorder = new FlowRecorder(written, variables, secrets);
  const finish = afterSuccess(async (outcome) => {
    const { text, notes } = recorder.compose(outcome);
    const flow = parseFlow(text, 'It');
    await saveFlow(destination, text);
    const needs = [
      ...flow.variables.map((name) => option('variables', `${name}=…`)),
      ...flow.secrets.map((it) => option('secrets', it)),
    ];
    const unused = Object.keys(variables).filter((name) => !flow.variables.includes(name));
    for (const note of notes) tell(note);
    for (const name of unused)
      tell(`No saved step has {{${name}}}. If its value is in the flow, put {{${name}}} there.`);
    if (needs.length > 0) tell(`To replay the flow, add ${needs.join(' ')}`);
    return file;
  });
  return { request: { ...request, subscribers: [recorder] }, finish };
}

/** A replay in which the model may take over, after which the flow's file is mended. */
export function prepareHealing(
  replay: RunRequest,
  flow: Flow,
  variables: Variables,
  { cwd, secrets, tell }: Surroundings,
): FlowRun {
  const file = prepareOutputPath(flow.name, cwd);
  const recorder = new FlowRecorder(
    flow.steps.map(({ step }) => step),
    variables,
    secrets,
  );
  const finish = afterSuccess(async (outcome) => {
    const failed = flow.steps[failedStepIndex(outcome)];
    if (!failed) return undefined;
    const mended = recorder.mend(flow, outcome);
    if (!mended) {
      tell(`The model changed nothing on the page, so ${flow.name} is as it was. Look at its line ${failed.line}.`);
      return undefined;
    }
    if (decodeText(await readFile(file), file) !== flow.text)
      throw new BrowserError('ENVIRONMENT', `${file} was edited meanwhile, and is left as it is.`);
    parseFlow(mended.text, 'The mended flow');
    await writeOutputFile(file, cwd, mended.text, { force: true });
    for (const note of mended.notes) tell(note);
    tell(`Mended ${flow.name} from line ${failed.line} on.`);
    return file;
  });
  return { request: { ...replay, heal: true, subscribers: [recorder] }, finish };
}
