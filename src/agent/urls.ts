const SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
const LOCAL_HOST = /^(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\])(?=[:/?#]|$)/i;
const DOMAIN = /^(?:[\p{L}\d-]+\.)+\p{L}{2,}(?=[:/?#]|$)/u;

/** Whether one word is meant as an address: `example.com/a` is, `google` is not. */
export function looksLikeUrl(word: string): boolean {
  return /^(?:[a-z-]+:\/\/|about:|\/)/i.test(word) || LOCAL_HOST.test(word) || DOMAIN.test(word);
}

/** An address as people type it, made absolute. A path is taken from `base`. */
export function resolveUrl(typed: string, base?: string): URL | undefined {
  const text = typed.trim();
  if (SCHEME.test(text) || /^[/?#.]/.test(text)) return URL.parse(text, base || undefined) ?? undefined;
  if (LOCAL_HOST.test(text)) return URL.parse(`http://${text}`) ?? undefined;
  return (DOMAIN.test(text) && URL.parse(`https://${text}`)) || undefined;
}

export function isWebUrl(url: URL): boolean {
  return url.protocol === 'http:' || url.protocol === 'https:';
}
