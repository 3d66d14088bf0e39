import { ignore, type Lender, type Peer } from '@hawser/core';
import { Imports } from './imports.js';
import { Staging } from './staging.js';

/** What calling and serving share, for one peer and one tag. */
export class Session {
  readonly staging: Staging;
  readonly imports: Imports;
  maxBytes = 2 ** 30;
  private readonly options: { readonly tag: number };

  constructor(
    private readonly peer: Peer,
    readonly lender: Lender,
    tag: number,
  ) {
    this.staging = new Staging(lender);
    this.imports = new Imports(peer);
    this.options = { tag };
  }

  /** A send fails only with its peer, whose end fails every call. */
  send(message: Buffer): void {
    this.peer.send(message, this.options).catch(ignore);
  }

  close(): void {
    this.staging.close();
    this.imports.close();
  }
}
