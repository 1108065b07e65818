import { PAGE_SCRIPT_GLOBAL } from '../page/injected/protocol.js';
import { ACTIVITY_HOOK, PAGE_SCRIPT } from '../page/scripts.generated.js';
import { VALUE_TO_JSON } from './cdp/values.js';

/** The source text that a `PageDriver` runs in pages. */
export const PAGE_SCRIPTS = {
  /** For every document, in an isolated world if there is one. It defines the global that `globalName` names. */
  main: PAGE_SCRIPT,
  globalName: PAGE_SCRIPT_GLOBAL,
  /** For every document, in the page's own world, after `main`. */
  activityHook: ACTIVITY_HOOK,
  /** A function that gives its `this` as JSON, for the result of `evaluate`. */
  valueToJson: VALUE_TO_JSON,
};
