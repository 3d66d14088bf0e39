import { setImmediate as turn } from 'node:timers/promises';
import type { RemoteRegion } from '@hawser/core';
import { bytesOf, type TypedArray, typeOf } from '../arguments.js';
import type { Place } from '../memory/objects.js';
import type { Segment } from '../memory/segment.js';
import { combine, type Reduction } from './combine.js';
import { cubeOf } from './cube.js';
import type { Group } from './group.js';
import { signatureOf } from './reduce-short.js';

/** The event loop turns after each slice, and one slice is all the extra memory that is needed. */
const SLICE_BYTES = 1 << 20;
const TOKEN_BYTES = 40;

/** Elements `from` up to `to`. */
type Range = readonly [from: number, to: number];

interface Spot {
  readonly segment: Segment;
  readonly offset: number;
}

/** Where a member has its partial result, and where it wants the final one. */
interface Token {
  readonly rank: number;
  readonly partial: Spot;
  readonly dest: Spot;
}

/**
 * Rabenseifner's algorithm: partners halve the range that each sums, then double what each knows.
 * Messages only say when; the data is read and written in place, through a mapping if there is one.
 */
export class LongReduction {
  private readonly signature: number;
  private readonly destPlace: Place;
  private partial: TypedArray;
  private partialPlace: Place;
  private scratch: TypedArray | undefined;

  /** The arrays are of one length. */
  constructor(
    private readonly group: Group,
    private readonly dest: TypedArray,
    source: TypedArray,
    private readonly operation: Reduction,
  ) {
    const { objects } = group.parts;
    const [place, target] = [objects.find(source), objects.locate(dest, 'The destination')];
    const apart =
      place &&
      (place.object !== target.object || Math.abs(place.offset - target.offset) >= dest.byteLength);
    if (!apart && !(place?.object === target.object && place.offset === target.offset))
      bytesOf(dest).set(bytesOf(source));
    this.signature = signatureOf(operation, dest);
    this.destPlace = target;
    this.partial = apart ? source : dest;
    this.partialPlace = apart ? place : target;
  }

  async run(): Promise<void> {
    const { group } = this;
    const { proxy, guest, partners } = cubeOf(group.rank, group.size);
    if (proxy !== undefined) {
      await this.tell(proxy);
      await this.hear(proxy);
      return;
    }
    let range: Range = [0, this.dest.length];
    const visitor = guest === undefined ? undefined : await this.hear(guest);
    if (visitor !== undefined) await this.takeIn(visitor, range);

    const rounds: { token: Token; range: Range }[] = [];
    for (const partner of partners) {
      await this.tell(partner);
      const token = await this.hear(partner);
      const middle: number = Math.floor((range[0] + range[1]) / 2);
      range = group.rank < partner ? [range[0], middle] : [middle, range[1]];
      await this.takeIn(token, range);
      rounds.unshift({ token, range });
    }
    // A partner's message here also says that it has finished reading our memory.
    for (const round of rounds) {
      await this.handOver(round.token, round.range);
      await this.hear(round.token.rank);
    }
    if (visitor !== undefined) await this.handOver(visitor, [0, this.dest.length]);
  }

  private async tell(rank: number): Promise<void> {
    const { partialPlace: partial, destPlace: dest } = this;
    const fields = [
      this.signature,
      partial.segment.id,
      partial.offset,
      dest.segment.id,
      dest.offset,
    ];
    const token = Buffer.allocUnsafe(TOKEN_BYTES);
    fields.forEach((field, i) => token.writeDoubleLE(field, 8 * i));
    this.group.link(rank).peer?.fence();
    await this.group.send(rank, token);
  }

  private async hear(rank: number): Promise<Token> {
    const { group } = this;
    const { data } = await group.next(rank);
    if (data.length !== TOKEN_BYTES || data.readDoubleLE() !== this.signature)
      throw group.mismatch(rank);
    const spot = (at: number): Spot => {
      const segment = group.parts.heap.find(data.readDoubleLE(at));
      if (segment === undefined) throw group.mismatch(rank);
      return { segment, offset: data.readDoubleLE(at + 8) };
    };
    return { rank, partial: spot(8), dest: spot(24) };
  }

  private async takeIn({ rank, partial }: Token, range: Range): Promise<void> {
    const Type = typeOf(this.dest);
    await this.inSlices(rank, partial, range, async (from, to, offset, remote, mapped) => {
      let theirs = mapped;
      if (theirs === undefined) {
        this.scratch ??= new Type(new ArrayBuffer(Math.min(SLICE_BYTES, this.dest.byteLength)));
        await remote.get((theirs = this.scratch.subarray(0, to - from)), offset);
      }
      combine(
        this.operation,
        this.dest.subarray(from, to),
        this.partial.subarray(from, to),
        theirs,
      );
    });
    this.partial = this.dest;
    this.partialPlace = this.destPlace;
  }

  private async handOver({ rank, dest }: Token, range: Range): Promise<void> {
    await this.inSlices(rank, dest, range, async (from, to, offset, remote, mapped) => {
      const slice = this.dest.subarray(from, to);
      if (mapped === undefined) await remote.put(slice, offset);
      else (mapped as Float64Array).set(slice as Float64Array);
    });
    await this.tell(rank);
  }

  private async inSlices(
    rank: number,
    { segment, offset }: Spot,
    [start, end]: Range,
    work: (
      from: number,
      to: number,
      offset: number,
      remote: RemoteRegion,
      mapped?: TypedArray,
    ) => Promise<void>,
  ): Promise<void> {
    const link = this.group.link(rank);
    const remote = await link.attach(segment);
    const mapping = await segment.map(link.rank);
    const width = this.dest.BYTES_PER_ELEMENT;
    for (let from = start; from < end; from += SLICE_BYTES / width) {
      if (from > start) await turn();
      const to = Math.min(end, from + SLICE_BYTES / width);
      const at = offset + from * width;
      await work(from, to, at, remote, mapping?.view(typeOf(this.dest), at, to - from));
    }
  }
}
