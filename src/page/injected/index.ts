// The page layer's script inside each frame.
import { aim, aimThrough, liftPoint } from './aim.js';
import * as calendar from './calendar.js';
import { describe, domTree } from './describe.js';
import * as fields from './fields.js';
import { listenForClicks, takeDropped, takeVerdict } from './guard.js';
import { firstStale, follow, search, suggest } from './locate.js';
import { forget } from './memo.js';
import * as options from './options.js';
import * as picture from './picture.js';
import { PAGE_SCRIPT_GLOBAL } from './protocol.js';
import { read } from './read.js';
import { elementOf, register } from './registry.js';
import { noteFrame, noteListeners, noteShadowRoot, takeSuspectedHosts } from './revealed.js';
import { movedSince, roomLeft, scroll, tryWheel, undoWheel } from './scroll.js';
import * as settling from './settle.js';

const script = {
  ...calendar,
  ...fields,
  ...options,
  ...picture,
  ...settling,
  ...{ aim, aimThrough, liftPoint, takeVerdict, takeDropped },
  ...{ follow, firstStale, search, suggest, describe, domTree, read },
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
  listenForClicks();
}
