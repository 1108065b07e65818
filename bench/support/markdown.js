export function table(header, rows) {
  const line = (cells) =>
    `| ${cells
      .map((cell) =>
        String(cell ?? '')
          .replace(/\|/g, '\\|')
          .replace(/\s+/g, ' '),
      )
      .join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

/** One decimal for small figures, none for the others. */
export function figure(value) {
  return value.toLocaleString('en', { maximumFractionDigits: Math.abs(value) < 20 ? 1 : 0 });
}
