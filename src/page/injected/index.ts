// The page layer's script inside each frame.

import { aim, aimThrough, liftPoint } from './act/aim.js';
import { dragReport, dropPoint, rest, watchDrag } from './act/drag.js';
import { beginChoice } from './act/dropdown-session.js';
import * as editing from './act/editing.js';
import * as fieldParts from './act/field-parts.js';
import {
  afterKey,
  dropFocus,
  isListFocused,
  leaveField,
  readField,
  returnTo,
  showsInItsPlace,
  watchFocus,
} from './act/field-state.js';
import * as fields from './act/fields.js';
import * as files from './act/files.js';
import { scriptsLoaded } from './act/hydration.js';
import * as nativeSelect from './act/native-select.js';
import * as options from './act/options.js';
import { setValue } from './act/pickers.js';
import * as picks from './act/picks.js';
import { presentPinned } from './act/pinned.js';
import { listenForClicks, takeVerdict } from './act/press-check.js';
import { movedSince, roomLeft, scroll, tryWheel, undoWheel } from './act/scroll.js';
import * as settling from './act/settle.js';
import { listenForSigns, signs } from './act/signs.js';
import * as sweep from './act/sweep.js';
import * as toggles from './act/toggles.js';
import { firstStale, follow, search, suggest } from './dom/locate.js';
import { forget } from './dom/memo.js';
import { elementOf, register } from './dom/registry.js';
import { noteFrame, noteListeners, noteShadowRoot, takeSuspectedHosts } from './dom/revealed.js';
import { listenForUse } from './identity/identity.js';
import { PAGE_SCRIPT_GLOBAL } from './protocol.js';
import * as describing from './read/describe.js';
import { exactValue } from './read/exact.js';
import * as picture from './read/picture.js';
import { read } from './read/read.js';
import { findReceiver, survey } from './read/survey.js';
import * as tables from './read/table.js';
import * as session from './storage/session.js';

const script = {
  ...session,
  ...describing,
  ...tables,
  exactValue,
  ...editing,
  ...fieldParts,
  ...nativeSelect,
  ...toggles,
  ...picks,
  beginChoice,
  setValue,
  showsInItsPlace,
  ...{ afterKey, dropFocus, isListFocused, leaveField, readField, returnTo, presentPinned, scriptsLoaded },
  ...fields,
  ...options,
  ...files,
  ...{ watchDrag, dropPoint, rest, dragReport },
  ...picture,
  ...sweep,
  ...settling,
  ...{ aim, aimThrough, liftPoint, takeVerdict, signs },
  ...{ follow, firstStale, search, suggest, read, survey, findReceiver },
  ...{ scroll, tryWheel, undoWheel, movedSince, roomLeft },
  // For drivers.
  ...{ noteFrame, noteListeners, noteShadowRoot, takeSuspectedHosts },
  element: elementOf,
  idOf: (element: Element): number => register(element),
  href: (): string => location.href,
};

export type PageScript = typeof script;

if (!(PAGE_SCRIPT_GLOBAL in globalThis)) {
  const methods = Object.entries(script).map(([name, method]) => [
    name,
    (...args: unknown[]): unknown => {
      try {
        // JSON has no `undefined`, so an argument that was left out may arrive as null.
        return (method as (...given: unknown[]) => unknown)(...args.map((arg) => arg ?? undefined));
      } finally {
        forget();
      }
    },
  ]);
  Object.defineProperty(globalThis, PAGE_SCRIPT_GLOBAL, { value: Object.freeze(Object.fromEntries(methods)) });
  listenForSigns();
  listenForClicks();
  watchFocus();
  listenForUse();
}
