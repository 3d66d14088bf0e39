const prefixes = ['', 'k', 'm', 'g', 't'];

/** Reads `4096`, `64k`, `1.5 MiB` or `8GB`. Every unit is a power of 1024, as in UCX. */
export function parseSize(text: string): number | undefined {
  const match = /^(\d+(?:\.\d*)?|\.\d+)\s*(?:([kmgt])(?:i?b|i)?|b|bytes?)$/i.exec(text);
  if (match === null) return parseInteger(text);
  const scale = 1024 ** prefixes.indexOf(match[2]?.toLowerCase() ?? '');
  const bytes = Number(match[1]) * scale;
  return scale === 1 ? bytes : Math.round(bytes);
}

/** Reads `1000`, `1_000`, `1e3` or `0x3e8`. It refuses `1.000`, which has two readings. */
export function parseInteger(text: string): number | undefined {
  const digits = text.replace(/(?<=\d)_(?=\d)/g, '');
  const valid = /^([-+]?\d+(\.00?|(\.\d+)?e\+?\d+)?|0x[\da-f]+)$/i.test(digits);
  return valid ? Number(digits) : undefined;
}

/** Exact, so that `parseSize` gives the number back. */
export function formatSize(bytes: number): string {
  const power = prefixes.findLastIndex((_, index) => bytes % 1024 ** index === 0);
  if (bytes === 0 || power <= 0) return `${bytes} B`;
  return `${bytes / 1024 ** power} ${prefixes[power]!.toUpperCase()}iB`;
}
