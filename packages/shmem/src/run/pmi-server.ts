import type { Duplex } from 'node:stream';
import { ignore } from '@hawser/core';
import { type Fields, formatLine, onLines } from '../launchers/pmi-wire.js';

export interface PmiEvents {
  abort(rank: number, status: number): void;
  /** Called when a PE enters a barrier, or closes its socket. */
  change(): void;
}

type Stage = 'absent' | 'joined' | 'finished' | 'left';
type Reply = Record<string, string | number>;

/** The launcher's side of PMI-1, for one host. */
export class PmiServer {
  readonly stages: Stage[];
  private readonly values: Map<string, string>;
  private waiting: Duplex[] = [];

  constructor(
    private readonly size: number,
    private readonly events: PmiEvents,
  ) {
    this.stages = Array.from({ length: size }, () => 'absent');
    this.values = new Map([['PMI_process_mapping', `(vector,(0,1,${size}))`]]);
  }

  /** Whether some PE is waiting in a barrier. */
  get hasWaiters(): boolean {
    return this.waiting.length > 0;
  }

  serve(rank: number, socket: Duplex): void {
    socket.on('error', ignore).on('close', () => {
      if (this.stages[rank] === 'joined') this.stages[rank] = 'left';
      this.events.change();
    });
    onLines(socket, (request) => {
      const reply = this.answer(rank, socket, request);
      if (reply !== undefined) socket.write(formatLine(reply));
    });
  }

  private answer(
    rank: number,
    socket: Duplex,
    { cmd, key = '', value = '', exitcode }: Fields,
  ): Reply | undefined {
    switch (cmd) {
      case 'init':
        this.stages[rank] = 'joined';
        return { cmd: 'response_to_init', pmi_version: 1, pmi_subversion: 1, rc: 0 };
      case 'get_maxes':
        return { cmd: 'maxes', kvsname_max: 256, keylen_max: 64, vallen_max: 1024 };
      case 'get_my_kvsname':
        return { cmd: 'my_kvsname', kvsname: 'hawser' };
      case 'get_appnum':
        return { cmd: 'appnum', appnum: 0 };
      case 'get_universe_size':
        return { cmd: 'universe_size', size: this.size };
      case 'put':
        this.values.set(key, value);
        return { cmd: 'put_result', rc: 0, msg: 'success' };
      case 'get': {
        const found = this.values.get(key);
        if (found === undefined) return { cmd: 'get_result', rc: -1, msg: 'no_such_key' };
        return { cmd: 'get_result', rc: 0, msg: 'success', value: found };
      }
      case 'barrier_in':
        this.enterBarrier(socket);
        return undefined;
      case 'finalize':
        this.stages[rank] = 'finished';
        return { cmd: 'finalize_ack' };
      case 'abort':
        this.events.abort(rank, Number(exitcode ?? 1) & 0xff);
        return undefined;
      default:
        return { cmd: 'error', rc: -1, msg: 'no_such_command' };
    }
  }

  private enterBarrier(socket: Duplex): void {
    if (this.waiting.push(socket) === this.size) {
      for (const each of this.waiting) each.write(formatLine({ cmd: 'barrier_out' }));
      this.waiting = [];
    }
    this.events.change();
  }
}
