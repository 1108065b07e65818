import { forceFlag } from './force.js';
import { permissionFlags } from './permissions.js';
import { dataFlag, goalsFlag, manyFlags } from './run/bulk-flags.js';
import { runFlags, unattendedFlags } from './run/flags.js';

/** The host's flags, for plugins' commands that take the same ones. The browser's are `BrowserCommand.baseFlags`. */
export const sharedFlags = {
  run: runFlags,
  unattended: unattendedFlags,
  permissions: permissionFlags,
  force: forceFlag,
  rows: { ...manyFlags, goals: goalsFlag, data: dataFlag },
};
