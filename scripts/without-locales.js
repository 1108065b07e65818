/** For esbuild. zod's messages in sixty languages are half of its code, which would be read at every start. */
export const withoutLocales = {
  name: 'without-locales',
  setup: (bundler) => bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {}' })),
};
