import { existsSync } from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import { HawserError, type LinkAddresses } from '@hawser/core/provider';

const MAX_ADVERTISED = 32;

/** One address of one interface. */
export interface LocalAddress {
  readonly name: string;
  readonly address: string;
  /** The length of its subnet's prefix. */
  readonly prefix?: number | undefined;
  readonly kind: 'loopback' | 'bridge' | 'ordinary';
}

/** Node lists only the interfaces that are up and have a carrier. */
export function localAddresses(): LocalAddress[] {
  return Object.entries(os.networkInterfaces()).flatMap(([name, entries = []]) => {
    const kind = existsSync(`/sys/class/net/${name}/bridge`) ? 'bridge' : 'ordinary';
    return entries.map(({ address, internal, cidr }) => ({
      name,
      address,
      prefix: cidr === null ? undefined : Number(cidr.split('/')[1]),
      kind: internal ? 'loopback' : kind,
    }));
  });
}

export function endsOf(socket: net.Socket): Pick<LinkAddresses, 'local' | 'remote'> {
  // A listener on :: sees IPv4 addresses in IPv6's form.
  const plain = (host = ''): string => host.replace(/^::ffff:(?=\d+\.)/, '');
  return {
    local: { host: plain(socket.localAddress), port: socket.localPort ?? 0 },
    remote: { host: plain(socket.remoteAddress), port: socket.remotePort ?? 0 },
  };
}

/** The name of the interface that has this address. */
export function interfaceOf(host: string): string | undefined {
  try {
    return localAddresses().find(({ address }) => address === host.split('%')[0])?.name;
  } catch {
    // Listing them takes a descriptor, and a report should not fail for lack of one.
    return undefined;
  }
}

/** Peers try these in turn, so there are few. One interface's many must not crowd out another's. */
export function fewAddresses(chosen: readonly LocalAddress[]): readonly LocalAddress[] {
  if (chosen.length <= MAX_ADVERTISED) return chosen;
  const counts = new Map<string, number>();
  return chosen
    .map((entry) => {
      const family = `${entry.name} ${String(entry.address.includes(':'))}`;
      const turn = counts.get(family) ?? 0;
      counts.set(family, turn + 1);
      return { entry, turn };
    })
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MAX_ADVERTISED)
    .map(({ entry }) => entry);
}

/** The addresses that peers should try, best first. `patterns` is the setting `interfaces`. */
export function chooseAddresses(
  all: readonly LocalAddress[],
  patterns: readonly string[],
): LocalAddress[] {
  const wanted = patterns.filter((pattern) => !pattern.startsWith('^')).map(toTest);
  const barred = patterns.filter((pattern) => pattern.startsWith('^')).map(toTest);
  const allowed = all
    .filter((entry) => !barred.some((matches) => matches(entry)))
    .sort((a, b) => Number(net.isIPv4(b.address)) - Number(net.isIPv4(a.address)));

  if (wanted.length === 0) {
    const routable = allowed.filter((entry) => entry.kind === 'ordinary' && !isLinkLocal(entry));
    return routable.length > 0 ? routable : all.filter((entry) => entry.kind === 'loopback');
  }
  const chosen = new Set(wanted.flatMap((matches) => allowed.filter(matches)));
  if (chosen.size > 0) return [...chosen];
  const present = all.map(({ name, address }) => `${name} (${address})`).join(', ');
  throw new HawserError(
    'HAWSER_CONFIG',
    `tcp.interfaces is '${patterns.join(',')}', which matches no interface that is up. Choose among: ${present}.`,
  );
}

function toTest(pattern: string): (entry: LocalAddress) => boolean {
  const range = readRange(pattern);
  if (range === null)
    throw new HawserError('HAWSER_CONFIG', `tcp.interfaces ${rangeFault(pattern)!}`);
  if (range !== undefined) return ({ address }) => range.list.check(address, range.family);
  const text = pattern.replace(/^\^/, '');
  const glob = new RegExp(`^${text.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 'i');
  return (entry) => glob.test(entry.name) && !isLinkLocal(entry);
}

/** Gives `undefined` for an interface's name, and `null` for a range that cannot be. */
function readRange(
  pattern: string,
): { list: net.BlockList; family: net.IPVersion } | null | undefined {
  const text = pattern.replace(/^\^|[[\]]/g, '');
  if (!text.includes('/') && net.isIP(text) === 0)
    return /^\d+(\.\d+){3}$/.test(text) ? null : undefined;
  const [, base = '', digits] = /^([^/]*)(?:\/(\d+))?$/.exec(text) ?? [];
  const [family, width] = net.isIPv4(base) ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const bits = Number(digits ?? width);
  if (net.isIP(base) === 0 || bits > width) return null;
  const list = new net.BlockList();
  list.addSubnet(base, bits, family);
  return { list, family };
}

export function rangeFault(pattern: string): string | undefined {
  if (readRange(pattern) !== null) return undefined;
  return `has '${pattern.replace(/^\^/, '')}', which is not a range. Write one as 10.0.0.0/8 or fd00::/8.`;
}

function isLinkLocal({ address }: LocalAddress): boolean {
  return /^(169\.254\.|fe[89ab].:)/i.test(address);
}
