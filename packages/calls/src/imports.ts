import { type HawserError, ignore, type Peer, type Region, type RemoteRegion } from '@hawser/core';

/** Each holds a descriptor and a mapping. */
const MAX_IDLE = 64;

/** One of the peer's keys, attached. */
export class Import {
  users = 0;
  readonly remote: Promise<RemoteRegion>;
  private mapping: Promise<Region | undefined> | undefined;

  constructor(peer: Peer, key: string) {
    this.remote = peer.attach(key);
  }

  /** Gives nothing if it cannot be mapped. */
  map(): Promise<Region | undefined> {
    return (this.mapping ??= this.remote
      .then((remote) => remote.map())
      .catch((error: unknown) => {
        if ((error as HawserError).code === 'HAWSER_UNSUPPORTED') return undefined;
        this.mapping = undefined;
        throw error;
      }));
  }

  close(): void {
    this.mapping?.then((region) => region?.free()).catch(ignore);
    this.remote.then((remote) => remote.detach()).catch(ignore);
  }
}

/** Keeps keys attached between calls, until they end, so that a call costs no round trip. */
export class Imports {
  /** The least recently used first. */
  private readonly byKey = new Map<string, Import>();

  constructor(private readonly peer: Peer) {}

  hold(key: string): Import {
    const entry = this.byKey.get(key) ?? this.attach(key);
    entry.users++;
    this.byKey.delete(key);
    this.byKey.set(key, entry);
    if (this.byKey.size > MAX_IDLE) this.drop(...this.byKey.entries().next().value!);
    return entry;
  }

  release(key: string, entry: Import): void {
    if (--entry.users === 0 && this.byKey.get(key) !== entry) entry.close();
  }

  close(): void {
    for (const [key, entry] of this.byKey) this.drop(key, entry);
  }

  private attach(key: string): Import {
    const entry = new Import(this.peer, key);
    const drop = (): void => this.drop(key, entry);
    entry.remote.then((remote) => remote.revoked).then(drop, drop);
    return entry;
  }

  private drop(key: string, entry: Import): void {
    if (this.byKey.get(key) !== entry) return;
    this.byKey.delete(key);
    if (entry.users === 0) entry.close();
  }
}
