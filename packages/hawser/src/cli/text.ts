const width = 100;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** Indented rows, with their columns aligned. */
export function table(rows: readonly (readonly string[])[]): string {
  const widest = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const align = (cell: string, column: number): string => `  ${cell.padEnd(widest(column))}`;
  return rows.map((row) => row.map(align).join('').trimEnd()).join('\n');
}

/** Indents a paragraph, and breaks it between words. */
export function paragraph(text: string, indent: number): string {
  const line = new RegExp(String.raw`\S.{0,${width - indent - 1}}(?=\s|$)|\S+`, 'g');
  return (text.match(line) ?? []).map((words) => ' '.repeat(indent) + words).join('\n');
}

/** Formats a size in the largest unit in which it is a whole number of quarters. */
export function byteCount(bytes: number): string {
  if (bytes >= Number.MAX_SAFE_INTEGER) return 'infinite';
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const fits = (count: number): boolean => count >= 1 && Number.isInteger(count * 4);
  const power = units.findLastIndex((_, index) => index === 0 || fits(bytes / 1024 ** index));
  return `${bytes / 1024 ** power} ${units[power]!}`;
}
