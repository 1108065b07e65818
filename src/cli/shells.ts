import { basename } from 'node:path';
import { Args } from '@oclif/core';
import { BrowserError } from '../errors.js';
import type { Env } from '../options.js';

export interface Shell {
  /** In bin/completion. */
  script: string;
  startupFile: string;
  startupLine: string;
}

const SHELLS: Record<string, Shell> = {
  bash: {
    script: 'praisonai.bash',
    startupFile: '~/.bashrc',
    startupLine: 'eval "$(praisonai autocomplete script bash)"',
  },
  zsh: {
    script: 'praisonai.zsh',
    startupFile: '~/.zshrc',
    startupLine: 'eval "$(praisonai autocomplete script zsh)"',
  },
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
  throw new BrowserError(
    'INVALID_INPUT',
    `There is no completion for ${env.SHELL}. Name one of ${Object.keys(SHELLS).join(', ')}.`,
  );
}
