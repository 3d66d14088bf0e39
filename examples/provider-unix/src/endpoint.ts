import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { type Endpoint, HawserError, type Parcel, type PeerLink } from 'hawser/provider';
import { deliverFrames, frame } from './frames.js';

export class UnixEndpoint implements Endpoint {
  readonly address?: Parcel;
  private readonly closing = new AbortController();
  private readonly accepted?: Promise<Socket>;
  private socket?: Socket;

  constructor(
    private readonly link: PeerLink,
    private readonly directory: string,
  ) {
    if (link.dialled) return;
    // Only this user can enter the folder, so no stranger connects in the peer's place.
    const folder = mkdtempSync(join(directory, 'hawser-'));
    this.address = { details: folder.slice(-6) };
    this.accepted = this.accept(folder);
    this.accepted.catch(() => undefined); // `connect` reports it, if it comes to that.
  }

  async connect({ details }: Parcel): Promise<void> {
    const { link } = this;
    const socket = (this.socket = await (this.accepted ?? this.dial(details)));
    let rest: Buffer = Buffer.alloc(0);
    socket.on('data', (bytes: Buffer) => {
      rest = deliverFrames(Buffer.concat([rest, bytes]), link);
    });
    socket.on('drain', () => link.resume());
    socket.on('error', (cause) => {
      link.fail(new HawserError('HAWSER_PEER_LOST', 'The Unix socket broke.', { cause }));
    });
    socket.unref(); // Core decides what keeps the process alive.
    if (this.closing.signal.aborted) socket.destroy();
  }

  send(type: number, word: number, payload: Uint8Array, prefix?: Uint8Array): boolean {
    const socket = this.socket!;
    if (socket.writableNeedDrain) return false;
    socket.write(frame(type, word, prefix ? [prefix, payload] : [payload]));
    return true;
  }

  close(): void {
    this.closing.abort();
    this.socket?.destroy();
  }

  private async accept(folder: string): Promise<Socket> {
    const server = createServer().listen(join(folder, 'socket'));
    try {
      const [socket] = (await once(server, 'connection', this.closing)) as [Socket];
      return (this.socket = socket);
    } finally {
      server.close();
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private async dial(name: unknown): Promise<Socket> {
    if (typeof name !== 'string' || !/^\w{6}$/.test(name)) {
      throw new HawserError('HAWSER_PROTOCOL', "The peer's address is not a socket's name.");
    }
    const socket = connect(join(this.directory, `hawser-${name}`, 'socket'));
    await once(socket, 'connect');
    return socket;
  }
}
