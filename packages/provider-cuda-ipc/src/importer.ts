import {
  HawserError,
  type Parcel,
  type PeerLink,
  type RemoteAllocation,
} from '@hawser/core/provider';
import { cudaAddon } from '@hawser/native';
import { mappingOrder } from './choices.js';
import { asUnreachable } from './driver.js';
import { expectUse, type Gpu, gpu, gpus } from './gpus.js';
import { type Key, readBase, readHandle, readKey, readSize } from './key.js';
import { type Ask, type Mapping, openChunks, openIpc, openOwn, openPooled } from './mapping.js';
import type { Entry, MappingCache } from './mapping-cache.js';
import { CudaKey } from './remote-key.js';
import type { Session } from './session.js';

const pairOf = (key: Key, on: Gpu): string => `${key.uuid} ${key.sort} ${on.ordinal}`;

/** Maps one peer's GPU memory into this process. */
export class Importer {
  /**
   * The owner's GPUs whose memory has been mapped here. Later keys to them are mapped at their
   * first transfer.
   */
  private readonly mappedBefore = new Set<string>();
  /**
   * Pairs of an owner's GPU and one of ours between which mapping has failed, and been reported.
   */
  private readonly failedPairs = new Set<string>();
  private readonly owner: string;
  private closed = false;

  constructor(
    private readonly link: PeerLink,
    readonly cache: MappingCache<Mapping>,
    private readonly session: Session,
  ) {
    this.owner = link.incarnation;
    link.handle('freed', (details) => {
      cache.forget(this.owner, readSize(details, 'id'), readBase(details));
      return undefined;
    });
  }

  async unpack({ details }: Parcel, remote: RemoteAllocation): Promise<CudaKey> {
    const sent = readKey(details, remote.byteLength);
    const home = gpus().find(({ uuid }) => uuid === sent.uuid);
    const order = mappingOrder(home, undefined, gpus());
    expectUse(home);
    const own = sent.process === cudaAddon().cudaProcessName();
    const [earlier] = this.cache.currentMappings(this.owner, sent);
    if (own || sent.sort !== 'ipc') {
      const held = await this.openOnFirst(
        sent,
        own && home ? [home] : this.withoutFailed(sent, order),
        own,
      );
      return new CudaKey(this, sent, remote, home, held);
    }
    const handle =
      sent.handle ??
      earlier?.name.handle ??
      (await this.requesterFor(sent)(0, (answer) => readHandle(answer.details)));
    const key = { ...sent, handle };
    const [on = gpu(0), ...others] = order;
    // Map now only if there is no choice of GPU. Otherwise the first transfer shows which to use.
    const settled = others.length === 0 && (on.open || gpus().length === 1);
    if (settled && !this.mappedBefore.has(key.uuid)) {
      this.cache.release(this.acquire(key, on));
      this.mappedBefore.add(key.uuid);
    }
    return new CudaKey(this, key, remote, home, undefined);
  }

  /** Holds a mapping of an `ipc` block. */
  acquire(key: Key, on: Gpu): Entry<Mapping> {
    return this.cache.acquire(this.owner, key, on.ordinal, () => {
      this.checkOpen();
      const range = this.session.tracer.start('hawser map');
      try {
        return openIpc(key, on);
      } finally {
        this.session.tracer.end(range);
      }
    });
  }

  /** Leaves out the GPUs on which mapping has failed. The last in the order is always kept. */
  withoutFailed(key: Key, order: readonly Gpu[]): readonly Gpu[] {
    if (this.failedPairs.size === 0) return order;
    return order.filter((on) => on === order.at(-1) || !this.failedPairs.has(pairOf(key, on)));
  }

  /** Handles a failure to map on this GPU. It throws, unless one of `others` is worth trying. */
  onMapFailure(key: Key, on: Gpu, cause: unknown, others: readonly Gpu[], local?: Gpu): void {
    const error = asUnreachable(cause);
    const unreachable = error instanceof HawserError && error.code === 'HAWSER_UNREACHABLE';
    if (!unreachable || others.length === 0) throw error;
    if (on === local) {
      // Mapped on the owner's GPU, the memory is still reached by the copy engine, through the
      // host.
      this.session.fallbacks.report(
        `with peer access between cuda:${on.ordinal} and another GPU`,
        error,
      );
      this.failedPairs.add(pairOf(key, on));
    }
  }

  forget({ id, base }: Key): void {
    this.cache.forget(this.owner, id, base);
  }

  close(): void {
    this.closed = true;
    this.cache.forgetOwner(this.owner);
  }

  private async openOnFirst(
    key: Key,
    [on = gpu(0), ...others]: readonly Gpu[],
    own: boolean,
  ): Promise<Entry<Mapping>> {
    try {
      return await this.openForKey(key, on, own);
    } catch (error) {
      this.onMapFailure(key, on, error, others);
      return this.openOnFirst(key, others, own);
    }
  }

  /**
   * Opening any sort but `ipc` may need a request to the owner, so its key holds a mapping from the
   * start.
   */
  private async openForKey(key: Key, on: Gpu, own: boolean): Promise<Entry<Mapping>> {
    const found = this.cache.find(this.owner, key, on.ordinal);
    if (found !== undefined) return found;
    // Managed memory cannot be shared. The owner's answer is then an error that says so.
    const open = key.sort === 'vmm' ? openChunks : openPooled;
    const mapping = own ? openOwn(key, on) : await open(key, on, this.requesterFor(key));
    let entry: Entry<Mapping> | undefined;
    try {
      this.checkOpen();
      return (entry = this.cache.acquire(this.owner, key, on.ordinal, () => mapping));
    } finally {
      // Another key to the same block may have mapped it meanwhile.
      if (entry?.mapping !== mapping) mapping.close();
    }
  }

  private requesterFor({ id }: Key): Ask {
    return async (first, use) => {
      const answer = await this.link.request('handle', { id, first });
      try {
        return use(answer);
      } finally {
        for (const descriptor of answer.descriptors) descriptor.close();
      }
    };
  }

  /** A mapping made after the peer has closed would never be told to close. */
  private checkOpen(): void {
    if (this.closed) throw new HawserError('HAWSER_PEER_LOST', 'The peer has closed or died.');
  }
}
