import { isIPv4 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { HawserError } from '@hawser/core/provider';
import { checkDevices, type Nic, showVersion } from '@hawser/fabric';
import type { FabricOffer } from '@hawser/native';
import type { Port } from './ports.js';

function bitsOf(address: string): bigint {
  if (isIPv4(address))
    return address.split('.').reduce((bits, part) => (bits << 8n) | BigInt(part), 0n);
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return groups.reduce((bits, group) => (bits << 16n) | BigInt(`0x${group}`), 0n);
}

/** The same text for all addresses of one subnet, if an interface of this host has the address. */
export function subnetOf(address: string, interfaces = networkInterfaces()): string | undefined {
  const found = Object.values(interfaces)
    .flat()
    .find((each) => each?.address === address);
  if (found === undefined) return undefined;
  const mask = bitsOf(found.netmask);
  return `${(bitsOf(address) & mask).toString(16)}/${mask.toString(16)}`;
}

/** Connections are made by IP address. All NICs take one family, and a link-local one reaches no peer. */
function addressed(offers: readonly FabricOffer[]): FabricOffer[] {
  const four = offers.filter(({ ipAddress }) => isIPv4(ipAddress));
  return four.length > 0 ? four : offers.filter(({ ipAddress }) => /^(?!fe80:)./.test(ipAddress));
}

/**
 * The devices that are `wanted`, or else the fastest: an even share for a slow port would hold back
 * every transfer.
 */
export function chooseNics(
  ports: readonly Port[],
  offers: readonly FabricOffer[],
  wanted: readonly string[],
  library: number,
): Nic[] {
  const withOffer = (some: readonly Port[]): (Port & Nic)[] => {
    const usable = addressed(
      offers.filter(({ domain }) => some.some(({ name }) => name === domain)),
    );
    return some.flatMap((port) => {
      const offer = usable.find(({ domain }) => domain === port.name);
      return offer === undefined ? [] : [{ ...port, offer, subnet: subnetOf(offer.ipAddress) }];
    });
  };
  const all = withOffer(ports);
  if (all.length === 0) {
    const names = ports.map(({ name }) => name).join(', ');
    const message = `${showVersion(library)} offers no way to use ${names}. Give the port an IP address, over IPoIB on InfiniBand, and load the module rdma_ucm. FI_LOG_LEVEL=warn makes libfabric say more.`;
    throw new HawserError('HAWSER_NO_DEVICE', message);
  }
  const fastest = Math.max(...all.map(({ rate }) => rate));
  if (wanted.length === 0) return all.filter(({ rate }) => rate === fastest);
  const named = withOffer(ports.filter(({ name }) => wanted.includes(name)));
  const found = named.length === new Set(wanted).size ? named : all;
  checkDevices(
    'verbs',
    wanted,
    found.map(({ name }) => name),
    library,
  );
  return named;
}
