export const range = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));

/** A reply to `act`. `steps` gets the request. */
export function ready(steps, lasting = true) {
  return (request) => JSON.stringify({ outcome: 'ready', steps: steps(request), lasting });
}

/** The numbered lines of a request from `extract` or `observe`. */
export function linesIn(request) {
  const matches = request.messages[1].content.matchAll(/^(\d+): (.*)$/gm);
  return [...matches].map(([, number, text]) => ({ number: Number(number), text }));
}

export function finding(data, more) {
  return JSON.stringify({ list: Array.isArray(data), limit: null, data, next: null, unfinished: false, ...more });
}

/** A reply with an item for each line that `read` makes one of, context lines included, as a careless model's is. */
export function rowsBy(read, { next = /\[(e\d+) \w+ "(?:Next|Load more)"/, wrap = (items) => items, ...more } = {}) {
  return (request) => {
    const lines = linesIn(request);
    const items = lines
      .map(({ number, text }, index) => ({ _line: number, _value: read(text, lines[index + 1]?.text) }))
      .filter(({ _value }) => _value);
    return finding(wrap(items), { next: next.exec(request.messages[1].content)?.[1] ?? null, ...more });
  };
}
