import type { Access } from './memory-domain.js';
import type { HostAllocation } from './memory-kind.js';
import type { Plan } from './plan.js';

/**
 * Threads that serve a packet transport's puts, gets and atomics with no event loop. Core names memory
 * by the numbers that it gives to `expose`.
 *
 * An agent may decline any request, if none of it can land later. Core then makes the request by
 * packets, which also finds the reason for a refusal.
 */
export interface Agent {
  /** The most that `send` takes at once, or may ask for. */
  readonly packetBytes: number;
  /** Whether long transfers take more than one connection. */
  readonly wide: boolean;
  /** Whether its threads can touch this memory. */
  reaches(allocation: HostAllocation): boolean;
  /** Gives memory that they can, for staging. */
  allocate(byteLength: number): HostAllocation;

  /** Lets the peer's agent reach a range. With `counted`, `served` includes its requests. */
  expose(
    id: number,
    range: { allocation: HostAllocation; offset: number; byteLength: number },
    access: Access,
    counted: boolean,
  ): void;
  /** Once this returns, no thread touches the range. */
  withdraw(id: number): void;
  /** How many puts, gets and atomics it has served, each followed by their bytes. */
  served(): readonly number[];

  /**
   * Gets ready for `send` and `move`, as far as it can. It may be called again, and never rejects.
   * `answer` takes each reply, or nothing for a request that was declined.
   */
  open(listener: {
    answer(id: number, reply: Uint8Array | undefined): void;
    resume(): void;
  }): Promise<void>;
  /** As `Endpoint.send`, for the packets put, get and atomic. At most 4,096 are unanswered. */
  send(type: number, id: number, payload: Uint8Array, prefix?: Uint8Array): boolean;
  /**
   * A put or get of up to 4 MiB and 4,096 pieces. It resolves, once no thread touches `local` for it,
   * with whether all of it was served.
   */
  move(isPut: boolean, exposure: number, local: HostAllocation, plan: Plan): Promise<boolean>;
}
