// A flow that was written or edited by hand looks like a saved one, so the state folder notes which texts we saved.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeOutputFile } from '../../system/files.js';
import { makePrivateFolder } from '../../system/settings.js';

export interface FlowDestination {
  /** An absolute path. */
  file: string;
  home: string;
  force?: boolean;
}

function notePath(home: string, text: string): string {
  const digest = createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex');
  return join(makePrivateFolder(home, 'browser', 'saved-flows'), digest);
}

/** Throws if the file holds anything but a flow as we saved it. */
export async function checkFlowReplaceable({ file, home, force }: FlowDestination): Promise<void> {
  const text = force || !existsSync(file) ? '' : readFileSync(file, 'utf8');
  if (!text.trim() || existsSync(notePath(home, text))) return;
  const { refuseToReplace } = await import('../../system/replaceable.js');
  refuseToReplace(file, 'was not saved by a run here, or has been edited since');
}

export async function saveFlow(destination: FlowDestination, text: string): Promise<void> {
  await checkFlowReplaceable(destination);
  await writeOutputFile(destination.file, '.', text, { force: true });
  writeFileSync(notePath(destination.home, text), '');
}
