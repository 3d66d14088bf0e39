import { randomBytes } from 'node:crypto';
import { decodeKey, encodeKey } from '../control/credentials.js';
import { invalid } from '../errors.js';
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
}

/** The keys that a context has issued. */
export class Exports {
  /** A revoked key stays until it has drained, so that revoking it again waits too. */
  private readonly bySecret = new Map<string, Export>();
  private readonly byRegion = new Map<LocalRegion, Set<Export>>();
  private readonly forReads = new WeakMap<LocalRegion, string>();

  constructor(private readonly incarnation: string) {}

  issue(region: LocalRegion, access: Access): string {
    return encodeKey({ incarnation: this.incarnation, secret: this.add(region, access) });
  }

  /** The secret under which receivers read long messages from a region. */
  secretForReads(region: LocalRegion): string {
    region.checkLive();
    let secret = this.forReads.get(region);
    if (secret === undefined) this.forReads.set(region, (secret = this.add(region, 'read')));
    return secret;
  }

  /** Whether only the receivers of long messages are given it. */
  isForReads({ region, secret }: Export): boolean {
    return this.forReads.get(region) === secret;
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

  private add(region: LocalRegion, access: Access): string {
    const secret = randomBytes(ID_BYTES).toString('hex');
    const created: Export = { secret, region, access, grants: new Set(), revoked: false };
    this.bySecret.set(secret, created);
    this.byRegion.set(region, (this.byRegion.get(region) ?? new Set<Export>()).add(created));
    region.keys ??= { revokeAll: (unseen) => this.revokeAll(region, unseen) };
    return secret;
  }

  private async withdraw(entry: Export, unseen: boolean): Promise<void> {
    entry.revoked = true;
    await Promise.all([...entry.grants].map((grant) => grant.revoke(unseen)));
    this.bySecret.delete(entry.secret);
    const siblings = this.byRegion.get(entry.region);
    siblings?.delete(entry);
    if (siblings?.size === 0) this.byRegion.delete(entry.region);
  }
}
