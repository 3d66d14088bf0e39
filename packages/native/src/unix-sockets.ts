import { clearTimeout, setTimeout } from 'node:timers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LinkServer, LinkSocket, LocalSockets } from '@hawser/core/provider';
import { addon, type Handle, system } from './addon.js';
import { UnixSocket } from './unix-socket.js';

const RETRY_MS = 20;
const BUSY_RETRIES = 500;

class UnixServer implements LinkServer {
  private readonly native = addon();
  private readonly watcher: Handle<'watcher'>;
  private pause: NodeJS.Timeout | undefined;
  private keepsAlive = true;
  private closed = false;

  constructor(
    private readonly server: Handle<'descriptor'>,
    private readonly accept: (socket: LinkSocket) => void,
  ) {
    this.watcher = this.native.createWatcher(server, () => this.onReady());
    this.keepProcessAlive(true);
  }

  keepProcessAlive(wanted: boolean): void {
    this.keepsAlive = wanted;
    if (!this.closed) this.native.setWatcher(this.watcher, this.pause === undefined, false, wanted);
    if (!wanted) this.pause?.unref();
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.pause);
    this.native.release(this.watcher);
    this.native.release(this.server);
  }

  private onReady(): void {
    let socket;
    try {
      socket = this.native.socketAccept(this.server);
    } catch {
      // Out of descriptors. The caller stays queued, and watching for it meanwhile would spin.
      this.pause = setTimeout(() => {
        this.pause = undefined;
        this.keepProcessAlive(this.keepsAlive);
      }, RETRY_MS);
      this.keepProcessAlive(this.keepsAlive);
    }
    if (socket !== undefined) this.accept(new UnixSocket(socket));
  }
}

export const unixSockets: LocalSockets = {
  listen: (path, accept) =>
    new Promise((resolve) =>
      resolve(
        new UnixServer(
          system((native) => native.socketListen(path)),
          accept,
        ),
      ),
    ),

  async connect(path) {
    for (let retries = 0; ; retries++) {
      try {
        return new UnixSocket(system((native) => native.socketConnect(path)));
      } catch (error) {
        // The listener's backlog is full.
        if ((error as NodeJS.ErrnoException).code !== 'EAGAIN' || retries === BUSY_RETRIES)
          throw error;
      }
      await sleep(RETRY_MS);
    }
  },
};
