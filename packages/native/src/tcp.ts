import { type Addon, addon, type Handle, type PlanArguments } from './addon.js';

type Bell = Handle<'tcp bell'>;
type Thread = Handle<'tcp thread'>;
type Exposures = Handle<'tcp exposures'>;
type Rail = Handle<'tcp rail'>;
type Memory = Handle<'memory'>;

/** What a rail's server had done when it was stopped. */
export interface RailRecord {
  /** How many requests it had finished. */
  readonly finished: number;
  /** Of the last 4,096, the index of each that it declined, and of each atomic with its old word. */
  readonly outcomes: readonly (readonly [index: number, word?: string])[];
}

/** A rail is a connection that a thread drives. Once its handle is released, it touches no memory. */
export interface TcpAddon extends Addon {
  tcpCreateBell(): Bell;
  /** It ends when its handle and those of its rails are released. */
  tcpCreateThread(): Thread;
  tcpCreateExposures(): Exposures;
  /** Private memory, which takes no descriptor. */
  tcpAllocate(byteLength: number): Memory;
  /** Readable while there is news. */
  tcpBellDescriptor(bell: Bell): Handle<'descriptor'>;
  /** The numbers of the rails that have answers or a fault, and 0 for a write. */
  tcpTakeNews(bell: Bell): number[];
  tcpRingAtNextWrite(bell: Bell): void;
  tcpExpose(
    exposures: Exposures,
    id: number,
    memory: Memory,
    offset: number,
    byteLength: number,
    writable: boolean,
    counted: boolean,
  ): void;
  /** Waits for any system call that is touching the memory. */
  tcpWithdraw(exposures: Exposures, id: number): void;
  /** The puts, gets and atomics so far, each followed by their bytes. */
  tcpCountServed(exposures: Exposures): number[];
  /** Duplicates the socket. With exposures this end is the server, and otherwise the client. */
  tcpStartRail(
    thread: Thread,
    bell: Bell,
    number: number,
    socket: number,
    exposures: Exposures | undefined,
  ): Rail;
  tcpPost(
    client: Rail,
    isPut: boolean,
    exposure: number,
    local: Memory,
    ...plan: PlanArguments
  ): void;
  /** In the order posted, 1 for each request that was served and 0 for each that was declined. */
  tcpTakeAnswers(client: Rail): number[];
  /** Why it has stopped by itself, if it has. */
  tcpFaultOf(rail: Rail): { message: string; malformed: boolean } | undefined;
  tcpStopServer(server: Rail): RailRecord;
  /** After how many milliseconds with no acknowledgement the kernel gives a socket up. */
  tcpSetPatience(socket: number, milliseconds: number): void;
}

/** The addon, typed for TCP's rails. Throws the reason if it does not load. */
export const tcpAddon = addon as () => TcpAddon;
