import type net from 'node:net';
import { HawserError, type ExtendedPeerLink, type Progress } from '@hawser/core/provider';
import { type Handle, system, tcpAddon } from '@hawser/native';
import { descriptorOf } from '../handle.js';

/** The news of a write to exposed memory. */
const WRITTEN = 0;

/** The end of a rail that a thread drives. */
export interface Driven {
  readonly handle: Handle<'tcp rail'>;
  /** Closes its connection. Once this returns, it touches no memory. */
  release(): void;
}

interface Thread {
  readonly handle: Handle<'tcp thread'>;
  rails: number;
}

interface Member {
  readonly link: ExtendedPeerLink;
  readonly onNews: () => void;
}

/** One context's threads, which all its peers share. Each runs only while it has a rail. */
export class Threads {
  private readonly threads = new Set<Thread>();
  private readonly members = new Map<number, Member>();
  private lastNumber = 0;
  private bell: { readonly handle: Handle<'tcp bell'>; close(): void } | undefined = undefined;

  constructor(
    readonly limit: number,
    private readonly progress: Progress,
  ) {}

  get counters(): Record<string, number> {
    return { threads: this.threads.size, rails: this.members.size };
  }

  /** Takes the connection from its socket. With exposures, this end serves requests. */
  drive(
    socket: net.Socket,
    exposures: Handle<'tcp exposures'> | undefined,
    member: Member,
  ): Driven {
    const number = ++this.lastNumber;
    const descriptor = descriptorOf(socket);
    try {
      if (descriptor === undefined) {
        throw new HawserError('HAWSER_UNREACHABLE', 'The connection has no descriptor.');
      }
      const bell = (this.bell ??= this.openBell()).handle;
      const thread = this.idlest();
      const handle = system(() =>
        tcpAddon().tcpStartRail(thread.handle, bell, number, descriptor, exposures),
      );
      thread.rails++;
      this.members.set(number, member);
      const release = (): void => {
        if (!this.members.delete(number)) return;
        tcpAddon().release(handle);
        thread.rails--;
        this.tidy();
      };
      return { handle, release };
    } finally {
      socket.destroy();
      this.tidy();
    }
  }

  private idlest(): Thread {
    if (this.threads.size < this.limit) {
      this.threads.add({ handle: system(() => tcpAddon().tcpCreateThread()), rails: 0 });
    }
    return [...this.threads].reduce((best, each) => (each.rails < best.rails ? each : best));
  }

  private tidy(): void {
    for (const thread of this.threads) {
      if (thread.rails === 0 && this.threads.delete(thread)) tcpAddon().release(thread.handle);
    }
    if (this.members.size > 0) return;
    this.bell?.close();
    this.bell = undefined;
  }

  private openBell(): NonNullable<Threads['bell']> {
    const native = tcpAddon();
    const handle = system(() => native.tcpCreateBell());
    const descriptor = native.tcpBellDescriptor(handle);
    const anyLink = (): ExtendedPeerLink | undefined => this.members.values().next().value?.link;
    // A write wakes the event loop only if that sleeps while somebody waits on memory.
    const listen = (): void => {
      if (anyLink()?.watched?.() === true) native.tcpRingAtNextWrite(handle);
    };
    const watcher = native.createWatcher(descriptor, () => {
      for (const number of native.tcpTakeNews(handle)) {
        this.members.get(number)?.onNews();
        if (number !== WRITTEN) continue;
        listen();
        anyLink()?.written();
      }
    });
    native.setWatcher(watcher, true, false, false);
    const stopPolling = this.progress.add({ poll: () => false, sleep: listen });
    const close = (): void => {
      stopPolling();
      for (const each of [watcher, descriptor, handle]) native.release(each);
    };
    return { handle, close };
  }
}
