import { randomBytes } from 'node:crypto';
import type { Configuration } from './config/configuration.js';
import { nodeSockets } from './provider/node-sockets.js';
import { Memories } from './memory/memories.js';
import type { LocalRegion } from './memory/local-region.js';
import { Downgrades } from './observe/downgrades.js';
import { Books } from './observe/ledgers.js';
import { Refusals } from './observe/refusals.js';
import { Board } from './progress/board.js';
import { Engine } from './progress/engine.js';
import { Watches } from './progress/watches.js';
import type { LocalSockets, Network, Platform } from './provider/platform.js';
import { Copier } from './transfer/copier.js';
import { Mover } from './transfer/mover.js';
import { openTransport, type Transport } from './transports.js';
import { Wiring } from './wiring.js';

/** The length of an incarnation, a nonce or a secret. */
export const ID_BYTES = 16;

/** What the parts of one context share. It is all resolved once, as the context opens. */
export class Services {
  readonly incarnation = randomBytes(ID_BYTES).toString('hex');
  readonly wiring: Wiring;
  readonly platform: Platform | undefined = undefined;
  readonly network: Network | undefined = undefined;
  readonly sockets: LocalSockets;
  readonly board: Board;
  readonly engine: Engine;
  readonly watches: Watches;
  readonly memories: Memories;
  readonly mover: Mover;
  readonly downgrades: Downgrades;
  readonly refusals = new Refusals();
  /** The regions that are not subregions. */
  readonly regions = new Set<LocalRegion>();
  readonly transports: Transport[] = [];
  readonly books = new Books();

  constructor(readonly config: Configuration) {
    const wiring = (this.wiring = new Wiring(config));
    this.platform = wiring.platform;
    this.network = wiring.network;
    this.sockets = this.platform?.sockets ?? nodeSockets;
    this.board = new Board(this.platform);
    this.engine = new Engine(this.board, config.core.spin);
    this.watches = new Watches(this.engine, this.board);
    this.mover = new Mover(new Copier(this.platform));
    this.downgrades = new Downgrades(config.strict);
    wiring.supply(this.engine, this.downgrades);
    this.memories = new Memories(
      wiring.parts.flatMap((part) => wiring.memoryKinds(part)),
      (kind, first) => this.transports.forEach(({ iface }) => iface?.meetKind?.(kind, first)),
    );
  }

  async openTransports(): Promise<void> {
    for (const part of this.wiring.parts) {
      const provider = this.wiring.provider(part);
      if (provider)
        this.transports.push(
          await openTransport(part.configured, provider, this.wiring.network, this.downgrades),
        );
    }
  }

  close(): void {
    for (const { iface } of this.transports) iface?.close?.();
    this.memories.close();
    this.board.close();
  }
}
