// File inputs and drop zones.
import { elementOf, register } from '../dom/registry.js';

export function fileInputFor(id: number): number | undefined {
  const element = elementOf(id);
  const inner = element.querySelectorAll('input[type=file]');
  const input = element instanceof HTMLLabelElement ? element.control : inner.length === 1 ? inner[0] : element;
  return input instanceof HTMLInputElement && input.type === 'file' ? register(input) : undefined;
}

let filesGiven = Promise.resolve(0);

/** Pages empty the input as soon as they have read it, so the files are counted as they arrive. */
export function expectFiles(id: number): { multiple: boolean; disabled: boolean; takesFolder: boolean } {
  const input = elementOf(id) as HTMLInputElement;
  filesGiven = new Promise((resolve) => {
    // The browser sends `cancel` when it is given the very files that the input holds.
    for (const type of ['input', 'cancel'])
      input.addEventListener(type, () => resolve(input.files?.length ?? 0), { capture: true, once: true });
  });
  return { multiple: input.multiple, disabled: input.matches(':disabled'), takesFolder: input.webkitdirectory };
}

/** Resolves when the browser has filled the input, which for a folder takes a while. */
export function filesArrived(): Promise<number> {
  return filesGiven;
}

let lastOver: Event | undefined;

function noteOver(event: Event): void {
  lastOver = event;
}

/** A drop that nobody cancels makes the browser open the file. */
function keepFileShut(event: Event): void {
  event.preventDefault();
}

export function watchDrop(isOn: boolean): void {
  lastOver = undefined;
  const change = isOn ? addEventListener : removeEventListener;
  change('dragover', noteOver, true);
  change('drop', keepFileShut);
}

/** Whether the page would take a drop where the files are now. An editor does so without saying it. */
export function acceptsDrop(): boolean {
  return Boolean(lastOver?.defaultPrevented || (lastOver?.target as HTMLElement | undefined)?.isContentEditable);
}
