import { type Context, HawserError, type Peer, type Region } from '@hawser/core';
import { digest, type Memory, randomize, release } from './contents.js';

/** Measured messages have tag 0. Requests and their answers, in JSON, have this one. */
const REQUEST = { tag: 1 };
/** Host messages up to this size are received without `into`, as most programs receive them. */
export const SHORT_BYTES = 4 << 10;

/** What the measuring process may ask of the other. */
class Target {
  #memory: Memory | undefined;
  readonly #context: Context;
  readonly #peer: Peer;

  constructor(context: Context, peer: Peer) {
    this.#context = context;
    this.#peer = peer;
  }

  /** With `memory` null, it allocates a Buffer. */
  async allocate(byteLength: number, memory: string | null): Promise<void> {
    await this.free();
    this.#memory = memory
      ? this.#context.allocate(byteLength, { memory })
      : Buffer.alloc(byteLength);
  }

  export(): string {
    return (this.#memory as Region).export();
  }

  randomize(): Promise<void> {
    return randomize(this.#memory!);
  }

  digest(order?: number[]): Promise<string> {
    return digest(this.#memory!, order);
  }

  /**
   * Receives `count` messages, `window` at a time, and keeps the last. With `echo` it sends each
   * back.
   */
  async take(count: number, echo: boolean, window: number): Promise<void> {
    const peer = this.#peer;
    const memory = this.#memory!;
    const short =
      memory.byteLength <= SHORT_BYTES && (Buffer.isBuffer(memory) || memory.memory === 'host');
    const kept = { tag: 0, into: memory };
    const passing = short ? { tag: 0 } : kept;
    let left = count;
    const lane = async (): Promise<void> => {
      while (left-- > 0) {
        const { data } = await peer.receive<Memory | undefined>(left > 0 ? passing : kept);
        if (echo) await peer.send(data);
      }
    };
    // A long message moves only once it is matched, so receives must be in flight as well as sends.
    await Promise.all(Array.from({ length: echo || short ? 1 : Math.min(window, count) }, lane));
  }

  free(): Promise<void> {
    return release(this.#memory);
  }
}

type Answer = { value: unknown } | Pick<HawserError, 'code' | 'message'>;

const encode = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));

export async function ask<Name extends keyof Target>(
  peer: Peer,
  name: Name,
  ...args: Parameters<Target[Name]>
): Promise<Awaited<ReturnType<Target[Name]>>> {
  await peer.send(encode([name, args]), REQUEST);
  const answer = JSON.parse((await peer.receive(REQUEST)).data.toString()) as Answer;
  if ('code' in answer) throw new HawserError(answer.code, `At the other side: ${answer.message}`);
  return answer.value as Awaited<ReturnType<Target[Name]>>;
}

async function answer(target: Target, request: Buffer): Promise<Answer> {
  try {
    const [name, args] = JSON.parse(request.toString()) as [keyof Target, unknown[]];
    return { value: await (target[name] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    const code = error instanceof HawserError ? error.code : 'HAWSER_INVALID_ARGUMENT';
    return { code, message: (error as Error).message };
  }
}

/** Answers one client until it has gone. */
export async function serve(context: Context, peer: Peer): Promise<void> {
  const target = new Target(context, peer);
  try {
    for (;;) {
      const { data } = await peer.receive(REQUEST);
      await peer.send(encode(await answer(target, data)), REQUEST);
    }
  } catch (error) {
    if (!(error instanceof HawserError)) throw error;
  } finally {
    await Promise.allSettled([target.free(), peer.close()]);
  }
}
