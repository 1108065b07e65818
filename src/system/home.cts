import path = require('node:path');

import type { Env } from '../host/engines/engine.js' with { 'resolution-mode': 'import' };

function stateFolder(env: Env, cwd: string): string {
  if (env.PRAISONAI_HOME) return path.resolve(cwd, env.PRAISONAI_HOME);
  return path.join((require('node:os') as typeof import('node:os')).homedir(), '.praisonai');
}

export = stateFolder;
