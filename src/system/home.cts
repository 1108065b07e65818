import path = require('node:path');

function stateFolder(env: NodeJS.ProcessEnv, cwd: string): string {
  if (env.PRAISONAI_HOME) return path.resolve(cwd, env.PRAISONAI_HOME);
  return path.join((require('node:os') as typeof import('node:os')).homedir(), '.praisonai');
}

export = stateFolder;
