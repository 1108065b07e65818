import { messageOf } from '../../../src/errors.js';
import { type Availability, builtInModel, LANGUAGES } from '../prompt-api.js';
import { readSettings } from '../shared.js';
import { byId, setText } from './dom.js';

const AVAILABILITY: Record<Availability, string> = {
  available: 'The built-in model is ready.',
  downloadable: 'The built-in model is not downloaded (several GB).',
  downloading: 'The built-in model is downloading.',
  unavailable: 'This browser has no built-in model.',
};

/** Each field is saved as soon as it holds a valid value. */
export async function setUpSettings(): Promise<void> {
  const form = byId<HTMLFormElement>('settings');
  for (const [name, value] of Object.entries(await readSettings())) {
    const input = form.elements.namedItem(name) as HTMLInputElement;
    if (typeof value === 'boolean') input.checked = value;
    else input.value = String(value);
    input.addEventListener('change', () => {
      if (!input.reportValidity()) return;
      const typed = typeof value === 'number' ? input.valueAsNumber : input.value.trim();
      void chrome.storage.local.set({ [name]: typeof value === 'boolean' ? input.checked : typed });
    });
  }
  form.addEventListener('submit', (event) => event.preventDefault());
}

/** Shows whether Chrome has a model of its own, and offers its download, which Chrome starts only on a click. */
export async function setUpBuiltInModel(onReady: () => void): Promise<void> {
  const { api, availability } = await builtInModel();
  const button = byId('download-model');
  setText(byId('built-in'), AVAILABILITY[availability]);
  button.hidden = availability !== 'downloadable';
  if (availability === 'available') onReady();
  button.onclick = async (): Promise<void> => {
    button.hidden = true;
    setText(byId('built-in'), AVAILABILITY.downloading);
    try {
      (await api?.create(LANGUAGES))?.destroy();
      await setUpBuiltInModel(onReady);
    } catch (error) {
      setText(byId('built-in'), `The download failed: ${messageOf(error)}`);
    }
  };
}
