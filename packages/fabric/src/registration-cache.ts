import type { Allocation, HawserError } from '@hawser/core/provider';
import type { Rail } from './fabric.js';
import type { Registration, Use } from './register.js';
import { warnOnce } from './warn.js';

/** `loopback` is read by this context's own NIC. Its key never leaves the process. */
export type Purpose = Use | 'loopback';

export interface Registrar {
  register(rail: Rail, allocation: Allocation, use: Use): Registration;
  deregister(registration: Registration): void;
}

/** One allocation's registrations for one purpose, on as many rails as have needed it. */
export interface Entry {
  readonly allocation: Allocation;
  readonly purpose: Purpose;
  readonly parts: Map<Rail, Registration>;
  readonly onFree: () => void;
  /** Set once nobody new may take it. They are told when it is deregistered. */
  waiters: (() => void)[] | undefined;
  users: number;
}

/**
 * Entries are found by the allocation itself and dropped before it is freed, so a reused address
 * never meets an old registration. What a peer has the key to goes with its last user.
 */
export class RegistrationCache {
  readonly counters = { registrations: 0, hits: 0, misses: 0, evictions: 0, registeredBytes: 0 };
  private readonly entries: Record<Purpose, Map<Allocation, Entry>> = {
    local: new Map(),
    loopback: new Map(),
    read: new Map(),
    'read-write': new Map(),
  };
  /** The least recently used first. */
  private readonly idle = new Set<Entry>();
  private idleBytes = 0;

  constructor(
    private readonly registrar: Registrar,
    private readonly limits: { readonly cacheEntries: number; readonly cacheSize: number },
  ) {}

  acquire(allocation: Allocation, purpose: Purpose): Entry {
    const known = this.entries[purpose].get(allocation);
    this.counters[known ? 'hits' : 'misses']++;
    const entry = known ?? this.add(allocation, purpose);
    this.leaveIdle(entry);
    entry.users++;
    return entry;
  }

  /** Of an entry that the caller has acquired. */
  on(entry: Entry, rail: Rail): Registration {
    let part = entry.parts.get(rail);
    if (part !== undefined) return part;
    const { allocation, purpose } = entry;
    try {
      part = this.registrar.register(rail, allocation, purpose === 'loopback' ? 'read' : purpose);
    } catch (error) {
      if ((error as HawserError).code !== 'HAWSER_NO_RESOURCE' || this.idle.size === 0) throw error;
      this.trim(0, 0);
      return this.on(entry, rail);
    }
    entry.parts.set(rail, part);
    this.counters.registrations++;
    this.counters.registeredBytes += allocation.byteLength;
    return part;
  }

  release(entry: Entry): void {
    if (--entry.users > 0) return;
    if (entry.waiters !== undefined || entry.purpose.startsWith('read')) return this.drop(entry);
    this.idle.add(entry);
    this.idleBytes += entry.allocation.byteLength;
    this.trim(this.limits.cacheEntries, this.limits.cacheSize);
  }

  /** Releases it, and resolves once it is deregistered, which is what stops an abandoned transfer. */
  condemn(entry: Entry): Promise<void> {
    this.unlist(entry);
    return new Promise((resolve) => {
      (entry.waiters ??= []).push(resolve);
      this.release(entry);
    });
  }

  /** Ends an entry's key at one NIC. Throws unless that has been done. */
  end(entry: Entry, rail: Rail): void {
    const part = entry.parts.get(rail)!;
    entry.parts.delete(rail);
    this.counters.registeredBytes -= entry.allocation.byteLength;
    this.registrar.deregister(part);
  }

  private add(allocation: Allocation, purpose: Purpose): Entry {
    const onFree = (): void => this.drop(entry);
    const entry: Entry = {
      allocation,
      purpose,
      parts: new Map(),
      onFree,
      waiters: undefined,
      users: 0,
    };
    (allocation.beforeFree ??= new Set()).add(onFree);
    this.entries[purpose].set(allocation, entry);
    return entry;
  }

  private trim(entries: number, bytes: number): void {
    if (this.idle.size <= entries && this.idleBytes <= bytes) return;
    for (const entry of this.idle) {
      this.counters.evictions++;
      this.drop(entry);
      if (this.idle.size <= entries && this.idleBytes <= bytes) return;
    }
  }

  private leaveIdle(entry: Entry): void {
    if (this.idle.delete(entry)) this.idleBytes -= entry.allocation.byteLength;
  }

  private unlist(entry: Entry): void {
    const listed = this.entries[entry.purpose];
    if (listed.get(entry.allocation) === entry) listed.delete(entry.allocation);
  }

  private drop(entry: Entry): void {
    const { allocation, parts } = entry;
    this.unlist(entry);
    this.leaveIdle(entry);
    allocation.beforeFree?.delete(entry.onFree);
    for (const rail of parts.keys()) {
      try {
        this.end(entry, rail);
      } catch (error) {
        warnOnce('HAWSER_NO_RESOURCE', `${(error as HawserError).message} Its pages stay pinned.`);
      }
    }
    for (const resolve of entry.waiters ?? []) resolve();
  }
}
