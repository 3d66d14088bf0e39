import { existsSync } from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import { HawserError } from '@hawser/core/provider';

/** One address of one interface. */
export interface LocalAddress {
  readonly name: string;
  readonly address: string;
  readonly kind: 'loopback' | 'bridge' | 'ordinary';
}

/** Node lists only the interfaces that are up and have a carrier. */
export function localAddresses(): LocalAddress[] {
  return Object.entries(os.networkInterfaces()).flatMap(([name, entries = []]) => {
    const kind = existsSync(`/sys/class/net/${name}/bridge`) ? 'bridge' : 'ordinary';
    return entries.map(({ address, internal }) => ({
      name,
      address,
      kind: internal ? 'loopback' : kind,
    }));
  });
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
  const text = pattern.replace(/^\^/, '');
  if (text.includes('/') || net.isIP(text) !== 0) return toRangeTest(text);
  const glob = new RegExp(`^${text.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 'i');
  return (entry) => glob.test(entry.name) && !isLinkLocal(entry);
}

function toRangeTest(text: string): (entry: LocalAddress) => boolean {
  const [, base = '', digits] = /^([^/]*)(?:\/(\d+))?$/.exec(text) ?? [];
  const [family, width] = net.isIPv4(base) ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const bits = Number(digits ?? width);
  if (net.isIP(base) === 0 || bits > width) {
    throw new HawserError(
      'HAWSER_CONFIG',
      `tcp.interfaces has '${text}', which is not a range. Write one as 10.0.0.0/8 or fd00::/8.`,
    );
  }
  const range = new net.BlockList();
  range.addSubnet(base, bits, family);
  return ({ address }) => range.check(address, family);
}

function isLinkLocal({ address }: LocalAddress): boolean {
  return /^(169\.254\.|fe[89ab].:)/i.test(address);
}
