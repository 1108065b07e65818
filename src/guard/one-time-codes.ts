import { refuseInput } from '../errors.js';

/** A secret in the form that authenticator apps read from a QR code stands for the current code, not for itself. */
export function isCodeSource(secret: string): boolean {
  return /^otpauth:\/\/totp\//i.test(secret);
}

/** The key in such a secret, which is as secret as the whole. */
export function keyIn(source: string): string {
  return URL.parse(source)?.searchParams.get('secret') ?? '';
}

export async function currentCode(name: string, source: string): Promise<string> {
  const { URI } = await import('otpauth');
  try {
    return URI.parse(source).generate();
  } catch {
    // The library's message may quote the key.
    return refuseInput(`${name} is not a valid otpauth://totp/ address. Copy it again from the site's QR code.`);
  }
}
