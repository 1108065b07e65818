import type { Question, StepView } from '../../../src/bridge/protocol.js';
import { rewordOptions } from '../../../src/options.js';
import type { LinkStatus, RunView } from '../shared.js';
import { byId, element, setPill, setText, showText } from './dom.js';

const STATUS_NAMES: Record<RunView['status'], string> = {
  running: 'Running',
  completed: 'Completed',
  failed: 'Failed',
  stopped: 'Stopped',
  cancelled: 'Cancelled',
};

const OFFLINE = {
  disconnected: {
    pill: 'Disconnected',
    title: 'The bridge is not running',
    advice: 'Start it in a terminal, and this panel connects by itself:',
    command: 'praisonai browser start',
  },
  unpaired: {
    pill: 'Not paired',
    title: 'This copy of the extension is not paired',
    advice: 'Remove it, and load the folder that this command prints:',
    command: 'praisonai browser extension path',
  },
  refused: {
    pill: 'Not trusted',
    title: 'That server is not your bridge',
    advice: "The program at the bridge's address is not paired with this extension, so it gets nothing. To see why:",
    command: 'praisonai browser doctor bridge',
  },
};

export function renderLink({ state, url }: LinkStatus, hasBuiltInModel: boolean): void {
  const offline = state === 'connected' ? undefined : OFFLINE[state];
  setPill(byId('link'), state, offline?.pill ?? 'Connected').title = url ?? '';
  byId('offline').hidden = !offline;
  if (!offline) return;
  setText(byId('offline-title'), offline.title);
  setText(byId('offline-advice'), offline.advice);
  setText(byId('offline-command'), offline.command);
  const fallback = hasBuiltInModel
    ? "Until then, goals run on Chrome's built-in model."
    : 'Until then, literal steps work, such as: click "Sign in"';
  setText(byId('offline-fallback'), fallback);
}

/** The panel has no flags, so `maxSteps` reads "the max steps option". */
function inPanelWords(message: string | undefined): string | undefined {
  return message && rewordOptions(message, (name) => `the ${name.replace(/[A-Z]/g, ' $&').toLowerCase()} option`);
}

function stepItem({ label, thought, detail, state }: StepView, before: StepView | undefined): HTMLElement {
  // The actions of one reply share its thought.
  const notes = [thought === before?.thought ? undefined : thought, inPanelWords(detail)].filter(Boolean);
  const item = element('li', '', element('p', '', label), ...notes.map((note) => element('p', 'quiet', note ?? '')));
  item.dataset.state = state;
  return item;
}

function renderSteps(steps: StepView[]): void {
  const list = byId('steps');
  const following = list.scrollTop + list.clientHeight >= list.scrollHeight - 24;
  steps.forEach((step, index) => {
    const [item, shown] = [stepItem(step, steps[index - 1]), list.children[index]];
    if (!shown) list.append(item);
    else if (!shown.isEqualNode(item)) shown.replaceWith(item);
  });
  while (list.children.length > steps.length) list.lastElementChild?.remove();
  if (following) list.scrollTop = list.scrollHeight;
}

function renderQuestion(question: Question | undefined): void {
  const form = byId<HTMLFormElement>('question');
  const isNew = form.hidden || byId('question-text').textContent !== question?.text;
  form.hidden = !question;
  if (!question || !isNew) return;
  const isHandover = question.kind === 'handover';
  form.reset();
  setText(byId('question-title'), isHandover ? 'Your turn' : 'Allow this action?');
  setText(byId('question-text'), question.text);
  setText(byId('yes'), isHandover ? 'Continue' : 'Allow');
  setText(byId('no'), isHandover ? 'Give up' : 'Deny');
  byId('reply').hidden = !isHandover;
  // Not the button: a key meant for something else must not allow an action.
  byId(isHandover ? 'reply' : 'question-title').focus();
  form.scrollIntoView({ block: 'nearest' });
}

function noteOn({ origin, startedAt, endedAt }: RunView): string {
  const duration = endedAt === undefined ? '' : `${((endedAt - startedAt) / 1000).toFixed(1)} s`;
  return [origin === 'panel' ? '' : 'From a terminal or program', duration].filter(Boolean).join(' · ');
}

export function renderRun(run: RunView | null): void {
  const running = run?.status === 'running';
  const focused = document.activeElement;
  const justEnded = !running && !byId('stop').hidden;
  byId('run').hidden = !run;
  byId('examples').hidden = Boolean(run);
  byId('start').hidden = running && run.origin !== 'commands';
  byId('stop').hidden = !running;
  if (run) renderSteps(run.steps);
  renderQuestion(run?.question);
  // The keyboard must not be left on a control that has gone.
  if (focused?.closest('[hidden]') && !run?.question) byId('goal').focus({ preventScroll: true });
  if (!run) return;
  if (run.question) setPill(byId('run-status'), 'waiting', 'Waiting for you');
  else setPill(byId('run-status'), run.status, STATUS_NAMES[run.status]);
  setText(byId('run-note'), noteOn(run));
  setText(byId('run-goal'), run.origin === 'commands' ? 'Page commands are controlling a tab' : run.goal);
  byId('result').hidden = !run.answer;
  setText(byId('answer'), run.answer ?? '');
  showText('error', run.error === run.answer ? undefined : inPanelWords(run.error));
  if (justEnded) byId(run.answer ? 'result' : 'error').scrollIntoView({ block: 'nearest' });
}

export function renderHistory(history: RunView[], reuse: (goal: string) => void): void {
  const items = history.map(({ goal, status, answer, error, startedAt }) => {
    const time = new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
    const pill = setPill(element('span', 'pill'), status, STATUS_NAMES[status]);
    const facts = element('span', 'row', pill, element('span', 'quiet', time));
    const summary = element('summary', '', element('span', '', goal), facts);
    const again = element('button', 'small', 'Use this goal');
    again.addEventListener('click', () => reuse(goal));
    const ending = element('p', '', answer ?? inPanelWords(error) ?? '');
    return element('li', '', element('details', '', summary, ending, again));
  });
  byId('history').replaceChildren(...items);
  setText(byId('history-count'), history.length > 0 ? String(history.length) : '');
  byId('no-history').hidden = history.length > 0;
  byId('clear-history').hidden = history.length === 0;
}
