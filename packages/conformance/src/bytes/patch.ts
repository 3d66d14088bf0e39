import type { Context, Data } from '@hawser/core';
import { sameBytes } from './assertions.js';
import { makePiece, type Piece } from './piece.js';
import { exportable, type Shape } from './shapes.js';

const MARGIN_BYTE = 0xa5;

/** A source or target of some shape, whose bytes and surroundings can be checked. */
export class Patch {
  private constructor(
    readonly data: Data,
    readonly byteLength: number,
    private readonly pieces: readonly Piece[],
  ) {}

  static async create(
    context: Context,
    shape: Shape,
    kinds: readonly string[],
    bytes: Uint8Array,
  ): Promise<Patch> {
    const list = shape.form === 'list';
    const shapes: Shape[] = list ? [{ ...shape, form: 'buffer' }, ...exportable(kinds)] : [shape];
    // Each piece of a list is longer than the one before, and its first may be empty.
    const edge = (i: number): number => Math.floor(bytes.length * (i / shapes.length) ** 2);
    const pieces = shapes.map((each, i) => makePiece(context, each, edge(i + 1) - edge(i)));
    const data = list ? pieces.map((piece) => piece.data) : pieces[0]!.data;
    const patch = new Patch(data, bytes.length, pieces);
    await patch.fill(bytes);
    return patch;
  }

  /** For host memory the write is synchronous, though the function is async. */
  async fill(bytes: Uint8Array): Promise<void> {
    await Promise.all(this.images(bytes).map((image, i) => this.pieces[i]!.write(image)));
  }

  /** Overwrites the memory, as an application may once an operation on it has settled. */
  scribble(): Promise<void> {
    return this.fill(new Uint8Array(this.byteLength).fill(0xdd));
  }

  /** Asserts that it holds these bytes, and that its margins are as they were. */
  async holds(expected: Uint8Array, what: string): Promise<void> {
    const found = await Promise.all(this.pieces.map((piece) => piece.read()));
    for (const [i, image] of this.images(expected).entries()) {
      const where = found.length > 1 ? `piece ${i} of ${what}` : what;
      sameBytes(found[i]!, image, where, this.pieces[i]!.margin);
    }
  }

  /** What it holds now. */
  async read(): Promise<Uint8Array> {
    const inner = async (piece: Piece): Promise<Uint8Array> =>
      (await piece.read()).subarray(piece.margin, piece.margin + piece.data.byteLength);
    return Buffer.concat(await Promise.all(this.pieces.map(inner)));
  }

  async free(): Promise<void> {
    await Promise.all(this.pieces.map((piece) => piece.free()));
  }

  private images(bytes: Uint8Array): Uint8Array[] {
    let start = 0;
    return this.pieces.map(({ data: { byteLength }, margin }) => {
      const image = new Uint8Array(byteLength + 2 * margin).fill(MARGIN_BYTE);
      image.set(bytes.subarray(start, (start += byteLength)), margin);
      return image;
    });
  }
}
