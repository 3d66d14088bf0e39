import { inspect } from 'node:util';
import { describeLink } from '../observe/link-text.js';
import type { Explanation, RouteExplanation } from './explain.js';

const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]!}`;
}

function sizes({ minBytes, maxBytes }: RouteExplanation): string {
  if (maxBytes < Number.MAX_SAFE_INTEGER) return `to ${size(maxBytes)}`;
  return minBytes === 0 ? 'any' : 'larger';
}

function protocolOf({ protocol, staged, pinnable, threaded }: RouteExplanation): string {
  const name = threaded ? `${protocol} by threads` : protocol;
  if (!staged) return name;
  return pinnable ? `${name}, in place if pinned` : `${name}, staged`;
}

function aligned(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows.map(
    (row) =>
      `  ${row
        .map((cell, i) => cell.padEnd(widths[i]!))
        .join('  ')
        .trimEnd()}`,
  );
}

/** Device memory is left out unless a region of it is attached, and operations that go alike share rows. */
function table(routes: readonly RouteExplanation[], kinds: ReadonlySet<string>): string[] {
  const subjects = new Map<string, { operation: string; memory: string; rows: string[][] }>();
  for (const route of routes) {
    const { operation, local, remote, source, transport } = route;
    if (!kinds.has(local) || !kinds.has(remote ?? local)) continue;
    const memory = remote === undefined ? `${local} ${source ?? ''}` : `${local}, ${remote}`;
    const subject = subjects.get(`${operation} ${memory}`) ?? { operation, memory, rows: [] };
    subject.rows.push([sizes(route), transport, protocolOf(route)]);
    subjects.set(`${operation} ${memory}`, subject);
  }
  const alike = new Map<string, { operation: string; memory: string; rows: string[][] }>();
  for (const subject of subjects.values()) {
    const key = JSON.stringify([subject.memory, subject.rows]);
    const first = alike.get(key);
    if (first === undefined) alike.set(key, subject);
    else first.operation += `, ${subject.operation}`;
  }
  const body = [...alike.values()].flatMap(({ operation, memory, rows }) =>
    rows.map((row, i) => [...(i === 0 ? [operation, memory] : ['', '']), ...row]),
  );
  return aligned([['operation', 'memory', 'size', 'transport', 'protocol'], ...body]);
}

function render({ peer, link, transports, fallbacks, routes, regions }: Explanation): string {
  const kinds = new Set(['host', ...regions.map(({ memory }) => memory.split(':')[0]!)]);
  const wayOf = (route: RouteExplanation): string =>
    JSON.stringify({ ...route, rejected: undefined });
  const expected = new Set(routes.map(wayOf));
  const unexpected = regions
    .filter((region) => region.routes.some((route) => !expected.has(wayOf(route))))
    .map((region) =>
      [`An attached region in ${region.memory}:`, ...table(region.routes, kinds)].join('\n'),
    );
  return [
    `Peer ${describeLink(peer, link)}`,
    ...table(routes, kinds),
    ...new Set(unexpected),
    ...transports.flatMap(({ name, reason }) =>
      reason === undefined ? [] : `Not ${name}: ${reason}`,
    ),
    ...fallbacks.map(
      ({ transport, occasion, reason }) => `Not ${transport} ${occasion}: ${reason}`,
    ),
  ].join('\n');
}

/** Makes it print as a table. To JSON and to comparisons it is still the plain data. */
export function printable(explanation: Explanation): Explanation {
  const text = { value: () => render(explanation), writable: true, configurable: true };
  return Object.defineProperties(explanation, { toString: text, [inspect.custom]: text });
}
