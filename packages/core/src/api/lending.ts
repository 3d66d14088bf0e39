// For packages that are built on core, and pass regions to a peer without the application's help.
import { performance } from 'node:perf_hooks';
import { LINGER_MICROSECONDS } from '../control/link.js';
import { LocalRegion } from '../memory/local-region.js';
import { Backoff } from '../progress/backoff.js';
import { Peer } from './peer.js';
import { Region } from './region.js';

/** How a peer reaches a region. Until `end`, a pool does not reuse that region, freed or not. */
export interface Loan {
  /** The same for every region of a pool, so the peer attaches once. It ends with its region. */
  readonly key: string;
  /** Where the region starts in what the key opens. */
  readonly offset: number;
  /** Whether the key lets the peer write. */
  readonly writable: boolean;
  /** Call it once. After a close, the region is still held until the peer has stopped using it. */
  end(): void;
}

/** What a package built on core may do for one peer. */
export interface Lender {
  /**
   * Lends a region in place. A peer on this host gets all of its pool, and may write where the region
   * can be written. Gives nothing where the bytes should be copied instead.
   */
  lend(region: Region): Loan | undefined;
  /**
   * Says that a handler's message is about to come, so that this thread polls before it sleeps. If it
   * gives a function, call that when the message is there.
   */
  expectMessage(): (() => void) | undefined;
  /** As `Context.allocate`, in the context that has this peer. */
  allocate(byteLength: number, memory: string): Region;
}

/** Gives nothing for what is not a peer. */
export function lenderFor(peer: Peer): Lender | undefined {
  if (!(peer instanceof Peer)) return undefined;
  const connection = Peer.connectionOf(peer);
  const { host, link, channels } = connection;
  const { memories, regions, engine, config } = host.services;
  const lingers = new Backoff();
  return {
    lend(region) {
      const local = Region.localOf(region)!;
      local.checkLive();
      const { place, origin } = local;
      if (local.roots !== regions || (origin === 'borrowed' && place.sort === 'host')) return;
      const near =
        link.locality === 'local' && channels.all.some(({ kinds }) => kinds.includes(place.kind));
      if (
        origin === 'mapped' ? place.sort === 'device' || !near : !near && !connection.mayLend(local)
      )
        return;
      const opened = near && place.root !== place ? local.top : local;
      const access = near ? local.top.access : 'read';
      const key = host.exports.standingKey(opened, access);
      const end = (): void => {
        if (link.error === undefined) place.release();
        else void connection.linkEnded.promise.then(() => place.release());
      };
      place.hold();
      return { key, offset: local.offset - opened.offset, writable: access !== 'read', end };
    },
    expectMessage() {
      channels.main.expectPackets();
      // A local peer with no rings, such as Python, takes longer to answer than the usual spin lasts.
      const slow = channels.main === channels.control && link.locality === 'local';
      if (!slow || config.core.spin === 0 || !lingers.due()) return undefined;
      const start = performance.now();
      engine.stir(LINGER_MICROSECONDS);
      return () => lingers.report(performance.now() - start < LINGER_MICROSECONDS / 1000);
    },
    allocate(byteLength, memory) {
      link.check();
      const block = memories.allocate(memory, byteLength);
      return new Region(host, new LocalRegion(regions, block, 0, byteLength, 'allocated'));
    },
  };
}

/** Whether a value is a `Region`. */
export function isRegion(value: unknown): value is Region {
  return Region.localOf(value) !== undefined;
}
