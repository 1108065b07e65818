// A virtual list of identical rows reads the same wherever it is scrolled to. It gives itself away in that the page
// moves and no lines gather above the screen.
import { PARTLY_DRAWN } from '../../page/injected/protocol.js';
import type { ViewLine } from '../../page/results.js';
import { elementsOf, keyOf } from '../../page/view-lines.js';
import type { RunState } from '../loop/run-state.js';
import { readText } from '../questions/page-text.js';
import type { Change } from './transcript.js';

const MAX_ROW_LINES = 12;
const MIN_IDENTICAL_ROWS = 3;
const SCREENS_TO_BE_SURE = 1.5;
/** A pane's rows count as above only once they have passed the top of the window. */
const PIXELS_TO_BE_SURE = 1000;

/** How many lines each row has, if several identical ones follow each other. */
function identicalRowLength(lines: ViewLine[]): number | undefined {
  const keys = lines.map(keyOf);
  for (let length = 1; length <= MAX_ROW_LINES; length++) {
    let repeated = 0;
    for (const [index, key] of keys.entries()) {
      repeated = key === keys[index - length] ? repeated + 1 : 0;
      if (repeated >= length * (MIN_IDENTICAL_ROWS - 1)) return length;
    }
  }
  return undefined;
}

/** Follows one pane as it is scrolled down. */
export class StandstillWatch {
  private since?: { above: number; distance: number };

  constructor(private readonly run: RunState) {}

  /** Whether rows have gone by that the readings cannot tell from those before. */
  async notices(lines: ViewLine[], change: Change, distance: number, screen: number): Promise<boolean> {
    const rowLength = identicalRowLength(lines) ?? 0;
    const isPartlyDrawn = elementsOf(lines).some(({ more, states }) => more && states.endsWith(PARTLY_DRAWN));
    if (rowLength > 0 && isPartlyDrawn && change.came + change.went === 0) return true;
    const above = rowLength > 0 ? (await readText(this.run, { budget: 1 })).linesAbove : undefined;
    const { since } = this;
    // A row more or less is only the window's edge.
    if (since && above !== undefined && Math.max(above - since.above, change.came, change.went) <= rowLength) {
      return distance - since.distance >= Math.max(screen * SCREENS_TO_BE_SURE, PIXELS_TO_BE_SURE);
    }
    this.since = above === undefined ? undefined : { above, distance };
    return false;
  }
}
