import { BrowserError } from '../../errors.js';
import { z } from '../../zod.js';
import { type Located, locate, whenReady } from '../locate.js';
import type { Turn } from '../turn.js';
import { defineAction, target } from './define.js';
import { clickOn } from './pointer.js';
import { named, quoted } from './spelling.js';

interface FileInput {
  frameId: string;
  id: number;
}

/** Clicks the button, and catches the input behind it as it asks for the file chooser. */
async function inputBehind(turn: Turn, target: string, button: Located): Promise<FileInput> {
  await whenReady(turn, target, 'upload', (it) =>
    clickOn(turn, it, `Clicked ${it.label}; no file has been given yet.`),
  );
  const found = await turn.deadline.within(turn.patienceMs, () => turn.ask(() => turn.fileChooser.promise));
  turn.askedForFile = false;
  if (found) return found;
  throw new BrowserError(
    'NOT_APPLIED',
    `Clicked ${button.label}, but it did not ask for a file. Target the file input, or the button that opens the file chooser.`,
  );
}

export const upload = defineAction({
  description: 'Give files to a file input, or to the button that asks for them',
  schema: z.strictObject({ target, files: z.array(z.string().min(1)).min(1).describe('Paths of the files') }),
  positional: ['target', 'files'],
  changesPage: true,
  paths: ['files'],
  needs: 'files',
  purpose: 'upload',
  model: { fields: ['target', 'files'] },
  act: 'target, files: []',
  mcp: { fields: ['target', 'files'] },
  phrases: ['upload <files> to <target>'],
  write: ({ files, target }) => `upload ${quoted(files)} to ${named(target)}`,
  examples: [{ target: 'input[type=file]', files: ['one.png', 'two.png'] }],
}).handle(async (turn, { target, files }) => {
  const element = await locate(turn, target, 'upload');
  const ownId = await turn.call(element.frameId, 'fileInputFor', element.id);
  const { frameId, id } =
    ownId === undefined ? await inputBehind(turn, target, element) : { frameId: element.frameId, id: ownId };
  const { multiple, disabled } = await turn.call(frameId, 'expectFiles', id);
  if (disabled) throw new BrowserError('NOT_OPERABLE', `${element.label} is disabled.`);
  if (files.length > 1 && !multiple)
    throw new BrowserError('NOT_APPLIED', `${element.label} takes one file, and ${files.length} were given.`);
  const message = `Gave ${files.map((path) => JSON.stringify(path.split(/[\\/]/).pop())).join(', ')} to ${element.label}.`;
  // Beginning again would dismiss the file picker that the click opened.
  if (ownId !== undefined) await turn.begin(frameId);
  await turn.send(message, () => turn.driver.setFiles(frameId, id, files));
  await turn.settle();
  if (!turn.watch?.hasLeft(frameId) && (await turn.call(frameId, 'countFiles', id)) === 0) {
    throw new BrowserError(
      'NOT_APPLIED',
      `${element.label} did not take the files. Check that the browser can read them.`,
    );
  }
  return { message };
});
