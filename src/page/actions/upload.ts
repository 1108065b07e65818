import { BrowserError, hasCode, outcomeUnknown } from '../../errors.js';
import { z } from '../../zod.js';
import { DocumentGone } from '../driver.js';
import { aimAt, type Located, locate, operable, whenReady } from '../locate.js';
import { clickOn } from '../mouse.js';
import type { Turn } from '../turn.js';
import { defineAction, flag, target } from './define.js';
import { named, quoted } from './spelling.js';

interface FileInput {
  frameId: string;
  id: number;
}

/** The caller, who can see the disk, ends a folder's path with a separator. */
const FOLDER_MARK = /[\\/]$/;
const isFolder = (path: string): boolean => FOLDER_MARK.test(path);
const unmarked = (paths: string[]): string[] => paths.map((path) => path.replace(FOLDER_MARK, ''));
const namesOf = (paths: string[]): string => quoted(unmarked(paths).map((path) => path.replace(/.*[\\/]/s, '')));
const refusal = (message: string): BrowserError => new BrowserError('NOT_APPLIED', message);

async function fill(turn: Turn, { label }: Located, { frameId, id }: FileInput, files: string[]): Promise<string> {
  turn.askedForFile = false;
  const { multiple, disabled, takesFolder } = await turn.call(frameId, 'expectFiles', id);
  if (disabled) throw new BrowserError('NOT_OPERABLE', `${label} is disabled.`);
  if (takesFolder && (files.length > 1 || !files.every(isFolder))) throw refusal(`${label} takes one folder.`);
  if (!takesFolder && files.some(isFolder)) throw refusal(`${label} takes files, not a folder. Name the files in it.`);
  if (files.length > 1 && !multiple) throw refusal(`${label} takes one file, and ${files.length} were given.`);
  const message = `Gave ${namesOf(files)} to ${label}.`;
  await turn.send(message, () => turn.driver.setFiles(frameId, id, unmarked(files)));
  // An input that sends its form at once has had its files.
  const arrival = async (): Promise<number> =>
    turn.watch?.hasLeft(frameId) ? files.length : turn.call(frameId, 'filesArrived');
  const count = await turn.deadline
    .within(takesFolder ? turn.deadline.leftMs : turn.patienceMs, arrival)
    .catch((error) => (error instanceof DocumentGone ? files.length : Promise.reject(error)));
  await turn.settle();
  if (count === undefined) throw outcomeUnknown(`${label} gave no sign of the files.`);
  if (count > 0) return message;
  throw refusal(`${label} did not take the files. Check that there are some, and that the browser can read them.`);
}

/** Gives the result's message, or nothing if the page takes no files there. */
async function dropOn(turn: Turn, element: Located, files: string[]): Promise<string | undefined> {
  const { frameId } = element;
  const point = await aimAt(turn, element, { evenCovered: true });
  const message = `Dropped ${namesOf(files)} on ${element.label}.`;
  await turn.call(frameId, 'watchDrop', true);
  // The second move is for what a page lays over itself when files enter.
  for (const step of ['dragEnter', 'dragOver', 'dragOver'] as const) {
    await turn.ask(() => turn.driver.dragFiles(step, point, unmarked(files)));
    await turn.call(frameId, 'nextFrame');
  }
  const isAccepted = await turn.call(frameId, 'acceptsDrop');
  await turn.send(message, () => turn.driver.dragFiles(isAccepted ? 'drop' : 'dragCancel', point, unmarked(files)));
  await turn.settle(true);
  if (!turn.watch?.hasLeft(frameId)) await turn.call(frameId, 'watchDrop', false);
  return isAccepted && turn.watch?.noticed.has('dropRead') ? message : undefined;
}

/** An engine that cannot drop files may still get them in through a chooser. */
function unlessUnsupported(error: unknown): undefined {
  if (!hasCode(error, 'UNSUPPORTED')) throw error;
}

/** Clicks the element, and catches the input behind it as it asks for the file chooser. Failing that, drops the files. */
async function giveThrough(turn: Turn, target: string, files: string[]): Promise<string> {
  const element = await whenReady(turn, target, 'upload', async (it) => {
    await clickOn(turn, it, `Clicked ${it.label}; no file has been given yet.`);
    return it;
  });
  const { frameId, documentId, id, label } = element;
  await turn.settle();
  if (turn.watch?.noticed.has('folder')) throw refusal(`${label} takes no upload.`);
  const mayDrop = !turn.watch?.hasLeft(frameId) && !(await turn.call(frameId, 'firstStale', documentId, [id]));
  const dropped = mayDrop && !turn.askedForFile && (await dropOn(turn, element, files).catch(unlessUnsupported));
  if (dropped) return dropped;
  const input = await turn.deadline.within(turn.patienceMs, () => turn.ask(() => turn.fileChooser.promise));
  if (input) return fill(turn, element, input, files);
  throw refusal(
    `Clicked ${label}, but it did not ask for a file, and none could be dropped on it. Target the file input, its button or its drop zone.`,
  );
}

export const upload = defineAction({
  description: 'Give files to a file input, to the button that asks for them, or to a drop zone',
  schema: z.strictObject({
    target,
    files: z.array(z.string().min(1)).min(1).describe('Paths of the files, or of a folder'),
    drop: flag('Drop them on the target, without clicking it first'),
  }),
  positional: ['target', 'files'],
  changesPage: true,
  paths: ['files'],
  needs: 'files',
  purpose: 'upload',
  model: { fields: ['target', 'files'] },
  act: 'target, files: []',
  mcp: { fields: ['target', 'files'] },
  phrases: ['upload <files> to <target>', 'upload <files> (?<drop>by dropping) on <target>'],
  write: ({ files, target, drop }) => `upload ${quoted(files)} ${drop ? 'by dropping on' : 'to'} ${named(target)}`,
  examples: [{ target: 'input[type=file]', files: ['one.png', 'two.png'] }],
}).handle(async (turn, { target, files, drop }) => {
  if (drop) {
    const { element } = await operable(turn, target, 'upload');
    await turn.begin(element.frameId);
    const message = await dropOn(turn, element, files);
    if (message) return { message };
    throw refusal(`${element.label} did not take the files that were dropped on it. Target the drop zone itself.`);
  }
  const element = await locate(turn, target, 'upload');
  const { frameId } = element;
  const id = await turn.call(frameId, 'fileInputFor', element.id);
  if (id === undefined) return { message: await giveThrough(turn, target, files) };
  await turn.begin(frameId);
  return { message: await fill(turn, element, { frameId, id }, files) };
});
