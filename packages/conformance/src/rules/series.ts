// A run of messages in which short and long ones alternate, so that each protocol could overtake another.
import type { Peer } from '@hawser/core';
import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { BUFFER, regions } from '../bytes/shapes.js';
import type { Side } from '../harness/side.js';

/**
 * Thresholds that send the sizes below by every protocol, whatever the transport's defaults are.
 */
export const MIXED = { maxEager: 200, maxMedium: 20_000, minRead: 50_000, runt: 4096 };
export const LONG = 70_001;

const SIZES = [LONG, 0, 9000, 8, 30_000, 150, 1];

export function nth(index: number): Uint8Array {
  return seeded(index, SIZES[index % SIZES.length]!);
}

/** Starts all the sends at once, from buffers and regions in turn, and gives their promises. */
export async function sendSeries(
  side: Side,
  count: number,
  tagOf: (index: number) => number = () => 0,
): Promise<Promise<void>[]> {
  const shapes = [BUFFER, ...regions(side.kinds)];
  const patches = await Promise.all(
    Array.from({ length: count }, (_, i) => side.place(shapes[i % shapes.length]!, nth(i))),
  );
  return patches.map(({ data }, i) => side.peer.send(data, { tag: tagOf(i) }));
}

export async function receiveNth(peer: Peer, index: number, tag?: number): Promise<void> {
  sameBytes((await peer.receive({ tag })).data, nth(index), `message ${index}`);
}
