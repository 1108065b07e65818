// Reads our snapshots as a model would: from the text alone.
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const ELEMENT = new RegExp(String.raw`\[(e\d+) ([\w-]+)(?: (${QUOTED}))?((?:${QUOTED}|[^\]])*)\]`, 'g');

export function elementsOf(snapshot) {
  return [...snapshot.matchAll(ELEMENT)].map(([shown, ref, role, name = '""']) => ({
    shown,
    ref,
    role,
    name: JSON.parse(name),
  }));
}

/** The snapshot with each element reduced to its name and states. */
export function wordsOf(snapshot) {
  return snapshot.replace(ELEMENT, (_shown, _ref, _role, name = '', states) =>
    (name + states).replace(new RegExp(QUOTED, 'g'), (quoted) => JSON.parse(quoted)),
  );
}
