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

/** Our side of one peer's memory. */
export class Importer {
  /** The owner's GPUs whose memory has opened here. Later keys to those wait for a transfer. */
  private readonly proven = new Set<string>();
  /** Pairs of an owner's GPU and ours where mapping has failed, and that has been reported. */
  private readonly barred = new Set<string>();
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
    const [twin] = this.cache.survivors(this.owner, sent);
    if (own || sent.sort !== 'ipc') {
      const held = await this.openOnFirst(
        sent,
        own && home ? [home] : this.unbarred(sent, order),
        own,
      );
      return new CudaKey(this, sent, remote, home, held);
    }
    const handle =
      sent.handle ??
      twin?.name.handle ??
      (await this.asker(sent)(0, (answer) => readHandle(answer.details)));
    const key = { ...sent, handle };
    const [on = gpu(0), ...others] = order;
    // Where there is a choice of GPUs, only the first transfer tells which context is worth making.
    const settled = others.length === 0 && (on.open || gpus().length === 1);
    if (settled && !this.proven.has(key.uuid)) {
      this.cache.release(this.acquire(key, on));
      this.proven.add(key.uuid);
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

  /** Leaves out those that have been passed over. The last is always tried. */
  unbarred(key: Key, order: readonly Gpu[]): readonly Gpu[] {
    if (this.barred.size === 0) return order;
    return order.filter((on) => on === order.at(-1) || !this.barred.has(pairOf(key, on)));
  }

  /** Mapping on this GPU has failed. It throws unless one of the others may do better. */
  passOver(key: Key, on: Gpu, cause: unknown, others: readonly Gpu[], local?: Gpu): void {
    const error = asUnreachable(cause);
    const unreachable = error instanceof HawserError && error.code === 'HAWSER_UNREACHABLE';
    if (!unreachable || others.length === 0) throw error;
    if (on === local) {
      // From the owner's GPU the copy engine still reaches it, and the driver does the staging.
      this.session.fallbacks.report(
        `with peer access between cuda:${on.ordinal} and another GPU`,
        error,
      );
      this.barred.add(pairOf(key, on));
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
      this.passOver(key, on, error, others);
      return this.openOnFirst(key, others, own);
    }
  }

  /** These cannot be opened at a moment's notice, so a key holds its mapping from the start. */
  private async openForKey(key: Key, on: Gpu, own: boolean): Promise<Entry<Mapping>> {
    const found = this.cache.find(this.owner, key, on.ordinal);
    if (found !== undefined) return found;
    // For managed memory, the owner's answer is its reason.
    const open = key.sort === 'vmm' ? openChunks : openPooled;
    const mapping = own ? openOwn(key, on) : await open(key, on, this.asker(key));
    let entry: Entry<Mapping> | undefined;
    try {
      this.checkOpen();
      return (entry = this.cache.acquire(this.owner, key, on.ordinal, () => mapping));
    } finally {
      // Another key to the block may have been quicker.
      if (entry?.mapping !== mapping) mapping.close();
    }
  }

  private asker({ id }: Key): Ask {
    return async (first, use) => {
      const answer = await this.link.request('handle', { id, first });
      try {
        return use(answer);
      } finally {
        for (const descriptor of answer.descriptors) descriptor.close();
      }
    };
  }

  /** Nobody would be left to say when the memory is freed. */
  private checkOpen(): void {
    if (this.closed) throw new HawserError('HAWSER_PEER_LOST', 'The peer has closed or died.');
  }
}
