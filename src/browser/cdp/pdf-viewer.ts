// Gets the file out of a tab that shows a PDF.
import type { FrameScript } from './script.js';

/** Runs in a PDF's frame. The viewer gives no access to its bytes, so they are fetched again, from the cache if possible. */
const READ_PDF = `return fetch(location.href, { cache: 'force-cache' }).then((response) => response.blob()).then((blob) => new Promise((done) => {
  const reader = new FileReader();
  reader.onload = () => done(reader.result.split(',')[1]);
  reader.readAsDataURL(blob);
}))`;

/** The header may follow up to a kilobyte of other bytes. */
const HEAD_LENGTH = 1368;

export function pdfNameOf(url: string): string {
  const last = URL.parse(url)?.pathname.split('/').pop() || 'document';
  return `${new URLSearchParams(`name=${last}`).get('name')?.replace(/\.pdf$/i, '')}.pdf`;
}

/** As base64. */
export async function readPdf(script: FrameScript): Promise<string> {
  const { value } = await script.run('', READ_PDF, []);
  if (!atob(String(value).slice(0, HEAD_LENGTH)).includes('%PDF'))
    throw new Error('the site does not give this PDF out a second time');
  return value;
}
