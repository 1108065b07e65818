// Lines up two readings of a page. Rows may be identical, so only lines that occur once in each are trusted.

/** Between two stretches that match, the lines that went and those that came, each as `[from, to)`. */
export interface Gap {
  gone: [number, number];
  come: [number, number];
}

export interface Alignment {
  gaps: Gap[];
  /** Some lines that occur in both are in another order, as when a row that is there twice leaves and enters. */
  crossed: boolean;
}

type Pair = [before: number, after: number];

export const sizeOf = ([from, to]: [number, number]): number => to - from;

function uniquePositions(lines: string[]): Map<string, number> {
  const positions = new Map<string, number>();
  for (const [index, line] of lines.entries()) positions.set(line, positions.has(line) ? -1 : index);
  return positions;
}

/** The most pairs that are in the same order on both sides. */
function longestChain(pairs: Pair[]): Pair[] {
  interface Link {
    pair: Pair;
    previous?: Link;
  }
  const ends: Link[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as Link).pair[1] < pair[1]) low = middle + 1;
      else high = middle;
    }
    ends[low] = { pair, previous: ends[low - 1] };
  }
  const chain: Pair[] = [];
  for (let link = ends.at(-1); link; link = link.previous) chain.push(link.pair);
  return chain.reverse();
}

export function align(before: string[], after: string[]): Alignment {
  const inAfter = uniquePositions(after);
  const pairs = [...uniquePositions(before)]
    .map(([line, index]): Pair => [index, inAfter.get(line) ?? -1])
    .filter((pair) => !pair.includes(-1));
  const anchors = longestChain(pairs);
  const gaps: Gap[] = [];
  let [oldFrom, newFrom] = [0, 0];
  for (const [oldAnchor, newAnchor] of [...anchors, [before.length, after.length] as Pair]) {
    let [oldTo, newTo] = [oldAnchor, newAnchor];
    const bothHaveMore = (): boolean => oldFrom < oldTo && newFrom < newTo;
    while (bothHaveMore() && before[oldFrom] === after[newFrom]) [oldFrom, newFrom] = [oldFrom + 1, newFrom + 1];
    while (bothHaveMore() && before[oldTo - 1] === after[newTo - 1]) [oldTo, newTo] = [oldTo - 1, newTo - 1];
    if (oldFrom < oldTo || newFrom < newTo) gaps.push({ gone: [oldFrom, oldTo], come: [newFrom, newTo] });
    [oldFrom, newFrom] = [oldAnchor + 1, newAnchor + 1];
  }
  return { gaps, crossed: anchors.length < pairs.length };
}
