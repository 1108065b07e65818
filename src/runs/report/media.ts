import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';

/** As base64 this stays below the longest string that Node and browsers can hold. */
const MAX_MEDIA_BYTES = 200_000_000;
const TYPES = new Map([
  ['.png', 'image/png'],
  ['.jpg', 'image/jpeg'],
  ['.jpeg', 'image/jpeg'],
  ['.webm', 'video/webm'],
]);

/** A file as a data URL, or why it is left out. */
export type Media = { url: string } | { absence: string };

/** Reads pictures and videos for one report, in the order given, until its size limit is reached. */
export async function loadMedia(paths: readonly string[]): Promise<Map<string, Media>> {
  let room = MAX_MEDIA_BYTES;
  const load = async (path: string): Promise<Media> => {
    const type = TYPES.get(extname(path).toLowerCase());
    if (!type) return { absence: `${path} is neither a picture nor a video.` };
    const { size } = await stat(path);
    if (size > room) return { absence: `${path} is left out: a report holds ${MAX_MEDIA_BYTES / 1e6} MB of media.` };
    room -= size;
    return { url: `data:${type};base64,${await readFile(path, 'base64')}` };
  };
  const media = new Map<string, Media>();
  for (const path of new Set(paths)) {
    media.set(path, await load(path).catch(() => ({ absence: `${path} can no longer be read.` })));
  }
  return media;
}
