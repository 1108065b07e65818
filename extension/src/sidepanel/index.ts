import { EMPTY_VIEW, type PanelCommand, readHistory, readSettings, type View } from '../shared.js';
import { byId, setText, showText } from './dom.js';
import { renderHistory, renderLink, renderRun } from './render.js';
import { setUpBuiltInModel, setUpSettings } from './settings.js';

const goal = byId<HTMLTextAreaElement>('goal');
let builtInModelIsReady = false;

function tell(command: PanelCommand): void {
  void chrome.runtime.sendMessage(command);
}

function setGoal(text: string): void {
  goal.value = text;
  goal.focus();
  void chrome.storage.session.set({ draft: text });
}

async function render(): Promise<View> {
  const [view, settings] = await Promise.all([chrome.storage.session.get<View>(EMPTY_VIEW), readSettings()]);
  renderLink(view.link, builtInModelIsReady && settings.fallbackToBuiltIn);
  renderRun(view.run);
  showText('notice', view.notice);
  return view;
}

async function showHistory(): Promise<void> {
  renderHistory(await readHistory(), setGoal);
}

byId('goal-form').addEventListener('submit', async (event) => {
  event.preventDefault();
  if (!goal.value.trim()) return goal.focus();
  tell({ command: 'start', goal: goal.value, windowId: (await chrome.windows.getCurrent()).id });
});
goal.addEventListener('input', () => void chrome.storage.session.set({ draft: goal.value }));
goal.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  goal.form?.requestSubmit();
});

byId('stop').addEventListener('click', () => tell({ command: 'stop' }));
document.addEventListener('keydown', ({ key, isComposing }) => {
  if (key === 'Escape' && !isComposing) tell({ command: 'stop' });
});

byId('question').addEventListener('submit', (event) => {
  event.preventDefault();
  tell({ command: 'answer', yes: true, reply: byId<HTMLInputElement>('reply').value });
});
byId('no').addEventListener('click', () => tell({ command: 'answer', yes: false }));

for (const example of byId('examples').querySelectorAll('button')) {
  example.addEventListener('click', () => setGoal(example.textContent ?? ''));
}

const copy = byId('copy');
copy.addEventListener('click', async () => {
  await navigator.clipboard.writeText(byId('answer').textContent ?? '');
  setText(copy, 'Copied');
});
copy.addEventListener('blur', () => setText(copy, 'Copy'));
byId('clear-history').addEventListener('click', () => void chrome.storage.local.remove('history'));

chrome.storage.onChanged.addListener((changes) => {
  if ('history' in changes) void showHistory();
  // The service worker empties the draft when it starts that goal.
  if (changes.draft?.newValue === '' && goal.value === changes.draft.oldValue) goal.value = '';
  void render();
});

tell({ command: 'wake' });
void showHistory();
void setUpSettings();
void setUpBuiltInModel(() => {
  builtInModelIsReady = true;
  void render();
});
void render().then(({ draft, run }) => {
  goal.value ||= draft;
  if (!run?.question) goal.focus();
});
