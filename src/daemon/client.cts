import type { Bin } from '../cli/caller.js' with { 'resolution-mode': 'import' };

function start(bin: Bin): void {
  const words = process.argv.slice(2);
  const argv = bin === 'praisonai' || words[0] === '--version' ? words : ['browser', ...words];
  void import('../cli/main.js').then(({ main }) => main(bin, argv));
}

export = start;
