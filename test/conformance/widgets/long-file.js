const line = (_, index) => ['function step(n) {', `\tconst größe${index} = [n, "${index}"];  `, '', '    }'][index % 4];

/** 500 lines, with the tabs, blank lines and trailing spaces that an editor likes to tidy. */
export const LONG_FILE = Array.from({ length: 500 }, line).join('\n');
