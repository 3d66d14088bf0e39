import type { Channel } from '../channel/channel.js';
import type { Channels } from '../channel/channels.js';
import type { Block } from '../memory/block.js';
import { describeIdentity } from '../memory/identity.js';
import { Fields } from '../control/fields.js';
import { HawserError, ignore, violation } from '../errors.js';
import { Deferred } from '../progress/waiting.js';
import type { PackedKey } from '../provider/memory-domain.js';
import type { HostAllocation } from '../provider/memory-kind.js';
import type { Parcel } from '../provider/peer-link.js';
import type { Export, Exports } from './exports.js';
import { MAX_NAME_LENGTH, unpublished } from './names.js';
import { Exposure, staleKey } from '../channel/exposure.js';
import { attachmentExposure } from '../channel/requests.js';

/** The owner's half of an attachment. It holds the memory until the importer has let go. */
export class Grant {
  retired = false;
  private readonly exposure: Exposure;
  /** The channels whose agents serve it. */
  private readonly served: readonly Channel[];
  private readonly packed: PackedKey[] = [];
  private readonly word: { slot: number; generation: number } | undefined = undefined;
  /** The importer has nothing in flight, and will start nothing. */
  private readonly quiet = new Deferred();
  private told = false;

  constructor(
    private readonly channels: Channels,
    private readonly id: number,
    private readonly source: Export,
  ) {
    const { region, access } = source;
    const { link, exposures } = channels;
    if (link.board.shared !== undefined) this.word = link.services.board.takeSlot();
    this.exposure = new Exposure(region, access, region.misalignment);
    exposures.set(attachmentExposure(id), this.exposure);
    this.served = channels.all.filter(({ offload }) =>
      offload?.expose(attachmentExposure(id), this.exposure),
    );
    region.place.hold();
    source.grants.add(this);
  }

  get block(): Block {
    return this.source.region.place;
  }

  describe(): Parcel {
    const { region, access } = this.source;
    const { memory, offset, byteLength, misalignment } = region;
    const { kind, byteLength: allocationBytes } = region.place.allocation;
    const shape = { memory, kind, offset, byteLength, allocationBytes, misalignment };
    const agents = this.served.length > 0 ? this.served.map(({ name }) => name) : undefined;
    return {
      details: { ...shape, access, agents, ...describeIdentity(region.place), ...this.word },
    };
  }

  pack(transport: string): Parcel {
    if (this.retired) throw staleKey();
    const { channels, source } = this;
    const lost = channels.unusable.get(transport);
    if (lost !== undefined) throw new HawserError('HAWSER_UNREACHABLE', lost);
    const channel = channels.named(transport);
    if (channel?.domain === undefined || this.packed.length >= channels.all.length) {
      throw violation('a request for a transport that is not there');
    }
    if (
      (this.block.allocation as HostAllocation).isFile &&
      channels.link.locality === 'local' &&
      !channels.link.has('files')
    ) {
      const message = "This version of Hawser cannot map a peer's file. Upgrade it.";
      throw new HawserError('HAWSER_UNSUPPORTED', message);
    }
    const key = channel.domain.pack(this.block.allocation, source.access, channel.peerLink);
    this.packed.push(key);
    return key;
  }

  /** Stops new operations, as far as this side can. */
  retire(): void {
    if (this.retired) return;
    this.retired = true;
    this.channels.exposures.delete(attachmentExposure(this.id));
    for (const { offload } of this.served) offload!.withdraw(attachmentExposure(this.id));
    if (this.word !== undefined) this.channels.link.services.board.retireSlot(this.word.slot);
  }

  /** With `unseen`, late writes do no harm, so it waits only if the importer could miss the news. */
  async revoke(unseen: boolean): Promise<void> {
    this.retire();
    if (!this.told) {
      this.told = true;
      // A pool waits for its part until the importer detaches, so the importer should not put that off.
      const pooled = this.block.root !== this.block || undefined;
      // If the link is gone, `release` follows.
      this.channels.link.calls
        .request('revoke', { id: this.id, pooled })
        .then(() => this.quiet.resolve(), ignore);
    }
    const { direct } = this;
    if (unseen && (this.word !== undefined || !direct)) return;
    await this.exposure.requests.idle();
    if (direct || this.exposure.lent) await this.quiet.promise;
  }

  /** Whether the importer can reach the memory without our help. */
  get direct(): boolean {
    return this.packed.length > 0;
  }

  release(): void {
    this.retire();
    this.told = true;
    this.quiet.resolve();
    for (const key of this.packed.splice(0)) key.release?.();
    void this.exposure.requests.idle().then(() => {
      this.source.grants.delete(this);
      this.source.region.place.release();
    });
  }
}

/** One peer's grants, and the requests that make and end them. */
export class Grants {
  private readonly byId = new Map<number, Grant>();
  /** By block, those from keys that the application exported. */
  private readonly keyed = new Map<object, Set<Grant>>();
  private stopWatching: () => void = ignore;

  constructor(channels: Channels, exports: Exports) {
    const { calls } = channels.link;
    const tell = (name: string): void => calls.notify('published', { name });
    calls.handle('attach', (details) => {
      const request = new Fields(details);
      const id = request.size('id');
      if (this.byId.has(id)) throw violation('an attachment id that is in use');
      const name = request.has('name') ? request.text('name', MAX_NAME_LENGTH) : undefined;
      const found = name === undefined ? exports.find(request.text('secret')) : exports.named(name);
      if (request.raw.watch === true) {
        exports.nameWatchers.add(tell);
        this.stopWatching = () => exports.nameWatchers.delete(tell);
      }
      if (found === undefined) throw name === undefined ? staleKey() : unpublished(name);
      const grant = new Grant(channels, id, found);
      this.byId.set(id, grant);
      if (!exports.isForReads(found))
        this.keyed.set(
          grant.block.root,
          (this.keyed.get(grant.block.root) ?? new Set<Grant>()).add(grant),
        );
      return grant.describe();
    });
    calls.handle('pack', (details) => {
      const request = new Fields(details);
      const grant = this.byId.get(request.size('id'));
      if (grant === undefined) throw violation('a request about no attachment');
      return grant.pack(request.text('transport'));
    });
    calls.handle('detach', (details) => {
      this.end(new Fields(details).size('id'));
      return undefined;
    });
  }

  /** Whether the peer has attached a key into the block that still holds. */
  reaches(block: Block): boolean {
    for (const grant of this.keyed.get(block.root) ?? []) if (!grant.retired) return true;
    return false;
  }

  retire(): void {
    this.stopWatching();
    for (const grant of this.byId.values()) grant.retire();
  }

  /** Once our endpoints are closed. The peer's end of the link may never come. */
  releaseIndirect(): void {
    for (const [id, grant] of this.byId) if (!grant.direct) this.end(id);
  }

  /** Only once the peer has closed its end, which it does when its transfers have drained. */
  release(): void {
    for (const id of this.byId.keys()) this.end(id);
  }

  private end(id: number): void {
    const grant = this.byId.get(id);
    if (grant === undefined) return;
    const siblings = this.keyed.get(grant.block.root);
    siblings?.delete(grant);
    if (siblings?.size === 0) this.keyed.delete(grant.block.root);
    this.byId.delete(id);
    grant.release();
  }
}
