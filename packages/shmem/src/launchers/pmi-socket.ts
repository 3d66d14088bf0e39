import { DONE, HawserError, ignore } from '@hawser/core';
import { type InheritedSocket, inheritSocket } from './inherited-socket.js';
import { type Fields, formatLine, onLines } from './pmi-wire.js';

/** The socket that a PMI-1 launcher leaves open. It takes one request at a time. */
export class PmiSocket {
  onClose: () => void = ignore;
  private readonly socket: InheritedSocket;
  private last: Promise<unknown> = DONE;
  private answer: (reply: Fields | undefined) => void = ignore;

  constructor(fd: number) {
    this.socket = inheritSocket(fd).on('error', ignore).unref();
    onLines(this.socket, (reply) => this.answer(reply));
    this.socket.on('close', () => {
      this.answer(undefined);
      this.onClose();
    });
  }

  request(cmd: string, fields: Record<string, string | number> = {}): Promise<Fields> {
    const reply = this.last.then(() => this.exchange(cmd, fields));
    this.last = reply.catch(ignore);
    return reply;
  }

  /**
   * Expects no reply. It works during exit, since Node writes at once to a socket that has room.
   */
  tell(cmd: string, fields: Record<string, string | number>): void {
    this.socket.write(formatLine({ cmd, ...fields }));
  }

  close(): void {
    this.onClose = ignore;
    this.socket.destroy();
  }

  private async exchange(cmd: string, fields: Record<string, string | number>): Promise<Fields> {
    const reply = await new Promise<Fields | undefined>((resolve) => {
      if (this.socket.destroyed) resolve(undefined);
      this.answer = resolve;
      this.socket.ref();
      this.tell(cmd, fields);
    });
    this.socket.unref();
    if (reply?.cmd !== undefined && Number(reply.rc ?? 0) === 0) return reply;
    // Leave out the reply's value: it is an address, which holds a secret.
    const fault = reply ? `answered ${JSON.stringify(reply, ['cmd', 'rc', 'msg'])}` : 'hung up';
    throw new HawserError('HAWSER_UNREACHABLE', `Asked for '${cmd}', the launcher ${fault}`);
  }
}
