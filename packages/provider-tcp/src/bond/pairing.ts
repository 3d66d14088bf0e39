// Which of two hosts' interfaces are tried with which.
import net from 'node:net';
import { performance } from 'node:perf_hooks';
import { toFields, toList, toText } from '@hawser/core/provider';
import type { Place } from '../dial.js';
import { chooseAddresses, fewAddresses, type LocalAddress, localAddresses } from '../hosts.js';
import { MAX_PATHS, type Path } from '../path.js';
import type { TcpSettings } from '../settings.js';

type Named = Pick<LocalAddress, 'name' | 'address'>;
type Target = NonNullable<Path['place']>;

let listed: { at: number; all: readonly LocalAddress[] } | undefined;

/** Listing the interfaces is too slow to do for every peer of a burst. */
function survey({ interfaces }: TcpSettings): Record<'all' | 'chosen', readonly LocalAddress[]> {
  try {
    const at = performance.now();
    if (listed === undefined || at - listed.at > 100) listed = { at, all: localAddresses() };
    const chosen = chooseAddresses(listed.all, interfaces);
    return { all: listed.all, chosen: chosen.filter(({ kind }) => kind !== 'loopback') };
  } catch {
    // The interfaces that were named are down, or there is no descriptor to list them with.
    return { all: [], chosen: [] };
  }
}

/** Whether `tcp.interfaces` allows the interface that has this address. */
export function isChosen(host: string, settings: TcpSettings): boolean {
  if (settings.interfaces.length === 0) return true;
  return survey(settings).chosen.some(({ address }) => address === host);
}

/** The listener's offer. `local` is the address that the peer came to. */
export function describeHost(bound: net.AddressInfo, local: string, settings: TcpSettings): object {
  const { all, chosen } = survey(settings);
  const serves = ({ address }: Named): boolean =>
    [address, '::', net.isIPv4(address) && '0.0.0.0'].includes(bound.address);
  const served = settings.advertisedHost === undefined ? chosen.filter(serves) : [];
  return {
    at: { name: all.find(({ address }) => address === local)?.name ?? '', address: local },
    port: bound.port,
    spare: !isChosen(local, settings),
    hosts: fewAddresses(served).map(({ name, address }) => ({ name, address })),
  };
}

function toNamed(value: unknown): Named {
  const { name, address } = toFields(value);
  return { name: toText(name, 'interface name', 1024), address: toText(address, 'address', 1024) };
}

/** From the listener's offer: whether the first path is a spare, and where the others lead. */
export function planPaths(
  offer: Readonly<Record<string, unknown>>,
  dialled: Place,
  local: string,
  settings: TcpSettings,
): { spare: boolean; others: Target[] } {
  const [at, hosts] = [toNamed(offer.at), toList(offer.hosts, 'list of hosts', 32).map(toNamed)];
  // Behind NAT the peer's own addresses are likely to be some other host's here.
  if (at.address !== dialled.host || offer.port !== dialled.port)
    return { spare: false, others: [] };
  const { all, chosen } = survey(settings);
  const theirs = hosts.filter(
    ({ address }) =>
      net.isIP(address) !== 0 &&
      !/^(127\.|0\.|169\.254\.|::|fe[89ab].:)/i.test(address) &&
      !all.some((own) => own.address === address),
  );
  const spare = offer.spare === true || !isChosen(local, settings);
  const first = [all.find(({ address }) => address === local)?.name ?? '', at.name] as const;
  return { spare, others: pairUp(chosen, theirs, spare ? undefined : first) };
}

function areNeighbours({ address, prefix }: LocalAddress, other: string): boolean {
  const family = address.includes(':') ? 'ipv6' : 'ipv4';
  if (prefix === undefined || other.includes(':') !== (family === 'ipv6')) return false;
  const subnet = new net.BlockList();
  subnet.addSubnet(address, prefix, family);
  return subnet.check(other, family);
}

/**
 * Pairs interfaces that share a subnet, one to one as far as that goes, until each is in some pair.
 * The peer's others are left to the routing table. `first` names the two that are in use.
 */
export function pairUp(
  ours: readonly LocalAddress[],
  theirs: readonly Named[],
  first: readonly [ours: string, theirs: string] | undefined,
): Target[] {
  const [near, far] = [new Set(first?.slice(0, 1)), new Set(first?.slice(1))];
  const targets: Target[] = [];
  for (const least of [2, 1]) {
    for (const other of theirs) {
      for (const own of ours) {
        const unused = Number(!near.has(own.name)) + Number(!far.has(other.name));
        if (unused < least || !areNeighbours(own, other.address)) continue;
        near.add(own.name);
        far.add(other.name);
        targets.push({ host: other.address, localAddress: own.address });
      }
    }
  }
  for (const { name, address } of theirs) {
    if (!far.has(name)) targets.push({ host: address });
    far.add(name);
  }
  return targets.slice(0, MAX_PATHS - 1);
}
