import { HawserError } from '@hawser/core/provider';
import { malformed } from './errors.js';
import type { Fabric } from './fabric.js';
import { NAME_BYTES } from './packets.js';

const MAX_RAILS = 256;

export interface RemoteRail {
  readonly address: Buffer;
  readonly subnet: string | undefined;
}

export interface Address {
  /** What packets for that endpoint start with. */
  readonly name: Buffer;
  readonly rails: readonly RemoteRail[];
  /** The rail that takes packets from the start. */
  readonly home: number;
  /** Whether no descriptor wakes it. */
  readonly naps: boolean;
  /** Whether our writes can bring it remote CQ data. */
  readonly takesData: boolean;
  /** Whether it does its RMA in software, and so reads for us what it could not copy. */
  readonly softwareRma: boolean;
  /** Whether it answers the requests of `Failover` and `OwnerReads`. */
  readonly assists: boolean;
}

export function describeAddress({ traits, rails, home }: Fabric, name: Buffer): unknown {
  return {
    fabric: traits.name,
    name: name.toString('hex'),
    rails: rails.map(({ address }) => address.toString('hex')),
    home: home.index,
    // A peer of release 0.1 has none of the rest.
    subnets: rails.map(({ subnet }) => subnet ?? null),
    waits: !traits.softwareRma && rails.every(({ waits }) => waits),
    dataMode: traits.dataMode,
    softwareRma: traits.softwareRma,
    assists: true,
  };
}

export function isIndex(value: unknown, count: number): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < count;
}

/** The members of what a peer has sent, whatever that is. */
export const fieldsOf = (details: unknown): Record<string, unknown> => ({
  ...(details as Record<string, unknown>),
});

const fromHex = (text: unknown): Buffer => Buffer.from(typeof text === 'string' ? text : '', 'hex');

/** Throws the reason if this fabric cannot reach it. */
export function readAddress(details: unknown, own: Fabric): Address {
  const { fabric, name, rails, home, subnets, ...facts } = fieldsOf(details);
  if (
    typeof fabric !== 'string' ||
    fromHex(name).length !== NAME_BYTES ||
    !Array.isArray(rails) ||
    rails.length > MAX_RAILS ||
    !isIndex(home, rails.length)
  ) {
    throw malformed('address');
  }
  if (fabric !== own.traits.name) {
    const message = `The peer uses the fabric ${fabric}, and this side ${own.traits.name}. ${own.profile.fabricAdvice}`;
    throw new HawserError('HAWSER_UNREACHABLE', message);
  }
  const theirs = rails.map((text, index) => {
    const subnet: unknown = Array.isArray(subnets) ? subnets[index] : undefined;
    return { address: fromHex(text), subnet: typeof subnet === 'string' ? subnet : undefined };
  });
  if (theirs.some(({ address }) => address.length !== own.home.address.length)) {
    throw new HawserError(
      'HAWSER_UNREACHABLE',
      "The peer's NICs have addresses of another format than ours.",
    );
  }
  return {
    name: fromHex(name),
    rails: theirs,
    home,
    naps: facts.waits !== true,
    takesData: facts.dataMode === own.traits.dataMode,
    softwareRma: facts.softwareRma === true,
    assists: facts.assists === true,
  };
}
