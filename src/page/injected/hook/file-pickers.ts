// No driver can answer the dialogs of the File System Access API. During actions, opening goes through a file input,
// which `upload` can fill, and saving becomes a download.
import { isDriven } from './driven.js';
import { dismissals } from './prompts.js';
import { notify, startTimer, wrap } from './tools.js';

/** Long enough for the browser to have read the file. */
const KEEP_URL_MS = 60_000;

const dismissed = (): DOMException => new DOMException('The user aborted a request.', 'AbortError');

function download(file: File): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  startTimer(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
}

function writableOver(initial: Blob, onClose: (content: Blob) => void): WritableStream {
  let content = initial;
  let cursor = 0;
  const firstBytes = (size: number): Blob =>
    new Blob([content.slice(0, size), new Uint8Array(Math.max(size - content.size, 0))]);
  const apply = (chunk: FileSystemWriteChunkType): void => {
    const isCommand = typeof chunk === 'object' && 'type' in chunk && !(chunk instanceof Blob);
    const { type, position, size, data } = (isCommand ? chunk : { type: 'write', data: chunk }) as WriteParams;
    cursor = position ?? cursor;
    if (type === 'truncate') {
      content = firstBytes(size ?? 0);
      cursor = Math.min(cursor, content.size);
    } else if (type === 'write') {
      const part = new Blob([data ?? '']);
      content = new Blob([firstBytes(cursor), part, content.slice(cursor + part.size)]);
      cursor += part.size;
    }
  };
  const stream = new WritableStream({ write: apply, close: () => onClose(content) });
  const write = (chunk: FileSystemWriteChunkType): Promise<void> => {
    const writer = stream.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    return written;
  };
  return Object.assign(stream, {
    write,
    seek: (position: number) => write({ type: 'seek', position }),
    truncate: (size: number) => write({ type: 'truncate', size }),
  });
}

/** What the page writes to it is downloaded, so a file that it opened is never overwritten. */
function handleFor(opened: File): object {
  let file = opened;
  const save = (content: Blob): void => {
    file = new File([content], file.name, { type: file.type });
    download(file);
  };
  const handle = {
    kind: 'file',
    name: file.name,
    getFile: async () => file,
    createWritable: async (options?: FileSystemCreateWritableOptions) =>
      writableOver(options?.keepExistingData ? file : new Blob(), save),
    isSameEntry: async (other: unknown) => other === handle,
    queryPermission: async () => 'granted',
    requestPermission: async () => 'granted',
  };
  return handle;
}

function chooseFiles(multiple: boolean): Promise<object[]> {
  const { promise, resolve, reject } = Promise.withResolvers<object[]>();
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple });
  const dismiss = async (): Promise<void> => reject(dismissed());
  input.addEventListener('change', () => resolve([...(input.files ?? [])].map(handleFor)));
  input.addEventListener('cancel', dismiss);
  dismissals.add(dismiss);
  input.click();
  return promise.finally(() => dismissals.delete(dismiss));
}

interface PickerOptions {
  multiple?: boolean;
  suggestedName?: string;
  types?: { accept?: Record<string, string | string[]> }[];
}

export function standInForFilePickers(): void {
  const whenDriven = (name: string, standIn: (options: PickerOptions) => Promise<unknown>): void =>
    wrap(window, name, (call, args) => (isDriven() ? standIn(args[0] ?? {}) : call(...args)));
  whenDriven('showOpenFilePicker', ({ multiple = false }) => chooseFiles(multiple));
  whenDriven('showSaveFilePicker', async ({ suggestedName, types }) => {
    const [extension = ''] = Object.values(types?.[0]?.accept ?? {}).flat();
    notify({ kind: 'save' });
    return handleFor(new File([], suggestedName || `download${extension}`));
  });
  whenDriven('showDirectoryPicker', () => {
    notify({ kind: 'folder' });
    return Promise.reject(dismissed());
  });
}
