import { randomBytes } from 'node:crypto';
import { decodeKey, encodeKey } from '../control/credentials.js';
import { HawserError, invalid } from '../errors.js';
import type { LocalRegion } from '../memory/local-region.js';
import type { Access } from '../provider/memory-domain.js';
import { ID_BYTES } from '../services.js';

/** What one key opens, and who has attached it. */
export interface Export {
  readonly secret: string;
  readonly region: LocalRegion;
  readonly access: Access;
  readonly grants: Set<{ revoke(unseen: boolean): Promise<void> }>;
  revoked: boolean;
  /** What it was published as. */
  name?: string;
}

/** The keys that a context has issued. */
export class Exports {
  /** A revoked key stays until it has drained, so that revoking it again waits too. */
  private readonly bySecret = new Map<string, Export>();
  private readonly byRegion = new Map<LocalRegion, Set<Export>>();
  private readonly byName = new Map<string, Export>();
  /** Keys that last as long as their regions. */
  private readonly standing: Record<
    Access,
    WeakMap<LocalRegion, { secret: string; key?: string }>
  > = { read: new WeakMap(), 'read-write': new WeakMap() };
  /** Each is told of every name that is published. */
  readonly nameWatchers = new Set<(name: string) => void>();

  constructor(private readonly incarnation: string) {}

  issue(region: LocalRegion, access: Access): string {
    return this.keyOf(this.add(region, access).secret);
  }

  /** The key that had the name before goes on working. */
  publish(name: string, region: LocalRegion, access: Access): string {
    const created = this.add(region, access);
    created.name = name;
    this.byName.set(name, created);
    for (const watcher of this.nameWatchers) watcher(name);
    return this.keyOf(created.secret);
  }

  named(name: string): Export | undefined {
    return this.byName.get(name);
  }

  /** The same key each time, which lasts as long as the region. */
  standingKey(region: LocalRegion, access: Access): string {
    const entry = this.stand(region, access);
    return (entry.key ??= this.keyOf(entry.secret));
  }

  /** The secret under which receivers read long messages from a region. */
  secretForReads(region: LocalRegion): string {
    return this.stand(region, 'read').secret;
  }

  /** Whether only the receivers of long messages and of calls are given it. */
  isForReads({ region, secret }: Export): boolean {
    return this.standing.read.get(region)?.secret === secret;
  }

  find(secret: string): Export | undefined {
    const found = this.bySecret.get(secret);
    return found?.revoked ? undefined : found;
  }

  async revoke(region: LocalRegion, key: string): Promise<void> {
    const { incarnation, secret } = decodeKey(key);
    const found = this.bySecret.get(secret);
    if (incarnation !== this.incarnation || (found !== undefined && found.region !== region)) {
      throw invalid('This key was not exported by this region.');
    }
    if (found !== undefined) await this.withdraw(found, false);
  }

  private async revokeAll(region: LocalRegion, unseen: boolean): Promise<void> {
    await Promise.all(
      [...(this.byRegion.get(region) ?? [])].map((each) => this.withdraw(each, unseen)),
    );
  }

  private keyOf(secret: string): string {
    return encodeKey({ incarnation: this.incarnation, secret });
  }

  private stand(region: LocalRegion, access: Access): { secret: string; key?: string } {
    region.checkLive();
    const known = this.standing[access];
    if (!known.has(region)) known.set(region, { secret: this.add(region, access).secret });
    return known.get(region)!;
  }

  private add(region: LocalRegion, access: Access): Export {
    region.checkLive();
    const { keyRefusal, access: most } = region.top;
    if (keyRefusal !== undefined) throw keyRefusal;
    if (access !== 'read' && most === 'read') {
      const message =
        "This region is a file, or was mapped by a read-only key. Use { access: 'read' }.";
      throw new HawserError('HAWSER_ACCESS_DENIED', message);
    }
    const secret = randomBytes(ID_BYTES).toString('hex');
    const created: Export = { secret, region, access, grants: new Set(), revoked: false };
    this.bySecret.set(secret, created);
    this.byRegion.set(region, (this.byRegion.get(region) ?? new Set<Export>()).add(created));
    region.keys ??= { revokeAll: (unseen) => this.revokeAll(region, unseen) };
    return created;
  }

  private async withdraw(entry: Export, unseen: boolean): Promise<void> {
    entry.revoked = true;
    if (entry.name !== undefined && this.named(entry.name) === entry)
      this.byName.delete(entry.name);
    await Promise.all([...entry.grants].map((grant) => grant.revoke(unseen)));
    this.bySecret.delete(entry.secret);
    const siblings = this.byRegion.get(entry.region);
    siblings?.delete(entry);
    if (siblings?.size === 0) this.byRegion.delete(entry.region);
  }
}
