import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../../system/replace-file.js';
import { isRecord, parseJson } from '../../text.js';

const NEVER_PRELOAD = 2;

const PREFERENCES = {
  // Requests that preload pages cannot be held to the allowed domains.
  net: { network_prediction_options: NEVER_PRELOAD },
  // Autofill would keep what was typed into forms, and the history the tokens in addresses.
  autofill: { profile_enabled: false, credit_card_enabled: false },
  history: { saving_disabled: true },
};

/** Sets up a profile of ours, which no browser has open, so that Chrome keeps nothing that is typed there. */
export function seedPreferences(profileDir: string): void {
  const folder = join(profileDir, 'Default');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, 'Preferences');
  const parsed = existsSync(path) && parseJson(readFileSync(path, 'utf8'));
  const preferences = isRecord(parsed) ? parsed : {};
  const before = JSON.stringify(preferences);
  for (const [group, values] of Object.entries(PREFERENCES))
    preferences[group] = { ...(preferences[group] as object), ...values };
  const after = JSON.stringify(preferences);
  if (after !== before) replaceFile(path, after, 0o600);

  // Chrome saves open tabs here, with what their fields hold, and has no setting against it. A file takes the folder's place.
  const sessions = join(folder, 'Sessions');
  if (statSync(sessions, { throwIfNoEntry: false })?.isFile()) return;
  rmSync(sessions, { recursive: true, force: true });
  writeFileSync(sessions, '');
}
