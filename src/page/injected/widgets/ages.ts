// English ages as Moment, Day.js, date-fns and timeago.js write them, where Intl has other words.

const UNITS: [words: string, seconds: number][] = [
  ['sec(?:ond)?', 1],
  ['min(?:ute)?', 60],
  ['h(?:ou)?r', 3600],
  ['day', 86_400],
  ['week', 604_800],
  ['month', 2_629_800],
  ['year', 31_557_600],
];

/** Patterns, each with the seconds that its unit stands for. */
export const AGES_IN_WORDS: [source: string, seconds: number][] = [
  [String.raw`\b(?:just now|(?:a few seconds|less than a minute) ago)`, 0],
  ...UNITS.map(([words, seconds]): [string, number] => [
    String.raw`\b(?:about |over |almost )?(?:an?|\d+) ?${words}s? ago`,
    seconds,
  ]),
];
