import { HawserError } from '@hawser/core/provider';
import type { Fabric } from './fabric.js';
import { NAME_BYTES } from './packets.js';

const MAX_RAILS = 256;

export interface Address {
  /** What packets for that endpoint start with. */
  readonly name: Buffer;
  readonly rails: readonly Buffer[];
  /** The rail that takes packets. */
  readonly home: number;
}

export function describeAddress(fabric: Fabric, name: Buffer): unknown {
  return {
    fabric: fabric.name,
    name: name.toString('hex'),
    rails: fabric.rails.map(({ address }) => address.toString('hex')),
    home: fabric.home.index,
  };
}

export function isIndex(value: unknown, count: number): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < count;
}

const fromHex = (text: unknown): Buffer => Buffer.from(typeof text === 'string' ? text : '', 'hex');

/** Throws the reason if this fabric cannot reach it. */
export function readAddress(details: unknown, own: Fabric): Address {
  const { fabric, name, rails, home } = { ...(details as Record<string, unknown>) };
  if (
    typeof fabric !== 'string' ||
    fromHex(name).length !== NAME_BYTES ||
    !Array.isArray(rails) ||
    rails.length > MAX_RAILS ||
    !isIndex(home, rails.length)
  ) {
    throw new HawserError('HAWSER_PROTOCOL', 'The peer sent a malformed EFA address.');
  }
  if (fabric !== own.name) {
    const message = `The peer uses the fabric ${fabric}, and this side ${own.name}. Give both the same efa.fabric and efa.fabricProvider.`;
    throw new HawserError('HAWSER_UNREACHABLE', message);
  }
  const addresses = rails.map(fromHex);
  if (addresses.some(({ length }) => length !== own.home.address.length)) {
    throw new HawserError(
      'HAWSER_UNREACHABLE',
      "The peer's NICs have addresses of another format than ours.",
    );
  }
  return { name: fromHex(name), rails: addresses, home };
}
