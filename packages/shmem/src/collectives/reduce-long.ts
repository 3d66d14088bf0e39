import { setImmediate as turn } from 'node:timers/promises';
import type { RemoteRegion } from '@hawser/core';
import { bytesOf, type TypedArray, typeOf } from '../arguments.js';
import type { Place } from '../memory/objects.js';
import type { Segment } from '../memory/segment.js';
import { combine, type Reduction } from './combine.js';
import { pairingOf } from './pairing.js';
import type { Group } from './group.js';
import { signatureOf } from './reduce-short.js';

/** The event loop turns after each slice, and one slice is all the extra memory that is needed. */
const SLICE_BYTES = 1 << 20;
const TOKEN_BYTES = 40;

/** Elements `from` up to `to`. */
type Range = readonly [from: number, to: number];

interface Location {
  readonly segment: Segment;
  readonly offset: number;
}

/** The message between partners: where a member has its partial result, and wants the final one. */
interface Token {
  readonly rank: number;
  readonly partial: Location;
  readonly dest: Location;
}

/**
 * Rabenseifner's algorithm: a reduce-scatter by recursive halving, then an all-gather by recursive
 * doubling. Messages only synchronize. The data is read and written in place, through a mapping if
 * there is one.
 */
export class LongReduction {
  private readonly signature: number;
  private readonly destPlace: Place;
  private partial: TypedArray;
  private partialPlace: Place;
  private scratch: TypedArray | undefined;

  /** `dest` and `source` have the same length. */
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
    const { proxy, actsFor, partners } = pairingOf(group.rank, group.size);
    if (proxy !== undefined) {
      await this.sendToken(proxy);
      await this.receiveToken(proxy);
      return;
    }
    let range: Range = [0, this.dest.length];
    const extra = actsFor === undefined ? undefined : await this.receiveToken(actsFor);
    if (extra !== undefined) await this.combineFrom(extra, range);

    const rounds: { token: Token; range: Range }[] = [];
    for (const partner of partners) {
      await this.sendToken(partner);
      const token = await this.receiveToken(partner);
      const middle: number = Math.floor((range[0] + range[1]) / 2);
      range = group.rank < partner ? [range[0], middle] : [middle, range[1]];
      await this.combineFrom(token, range);
      rounds.unshift({ token, range });
    }
    // A partner's message here also says that it has finished reading our memory.
    for (const round of rounds) {
      await this.copyTo(round.token, round.range);
      await this.receiveToken(round.token.rank);
    }
    if (extra !== undefined) await this.copyTo(extra, [0, this.dest.length]);
  }

  private async sendToken(rank: number): Promise<void> {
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

  private async receiveToken(rank: number): Promise<Token> {
    const { group } = this;
    const { data } = await group.next(rank);
    if (data.length !== TOKEN_BYTES || data.readDoubleLE() !== this.signature)
      throw group.mismatch(rank);
    const locationAt = (at: number): Location => {
      const segment = group.parts.heap.find(data.readDoubleLE(at));
      if (segment === undefined) throw group.mismatch(rank);
      return { segment, offset: data.readDoubleLE(at + 8) };
    };
    return { rank, partial: locationAt(8), dest: locationAt(24) };
  }

  private async combineFrom({ rank, partial }: Token, range: Range): Promise<void> {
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

  private async copyTo({ rank, dest }: Token, range: Range): Promise<void> {
    await this.inSlices(rank, dest, range, async (from, to, offset, remote, mapped) => {
      const slice = this.dest.subarray(from, to);
      if (mapped === undefined) await remote.put(slice, offset);
      else (mapped as Float64Array).set(slice as Float64Array);
    });
    await this.sendToken(rank);
  }

  private async inSlices(
    rank: number,
    { segment, offset }: Location,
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
