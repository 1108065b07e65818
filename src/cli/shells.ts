import { basename } from 'node:path';
import { Args } from '@oclif/core';
import { refuseInput } from '../errors.js';
import type { Env } from '../options.js';

export interface Shell {
  /** In bin/completion. */
  script: string;
  startupFile: string;
  startupLine: string;
}

const evalLine = (shell: string): string => `eval "$(praisonai autocomplete script ${shell})"`;

const SHELLS: Record<string, Shell> = {
  bash: { script: 'praisonai.bash', startupFile: '~/.bashrc', startupLine: evalLine('bash') },
  zsh: { script: 'praisonai.zsh', startupFile: '~/.zshrc', startupLine: evalLine('zsh') },
  powershell: {
    script: 'praisonai.ps1',
    startupFile: '$PROFILE',
    startupLine: 'praisonai autocomplete script powershell | Out-String | Invoke-Expression',
  },
};

export const shellArgs = {
  shell: Args.string({ description: 'The shell (default: your login shell)', options: Object.keys(SHELLS) }),
};

export function findShell(name: string | undefined, env: Env): Shell {
  const shell = SHELLS[name ?? basename(env.SHELL ?? 'powershell', '.exe').replace('pwsh', 'powershell')];
  if (shell) return shell;
  refuseInput(`There is no completion for ${env.SHELL}. Name one of ${Object.keys(SHELLS).join(', ')}.`);
}
