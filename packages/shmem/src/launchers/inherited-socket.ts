import { fstatSync } from 'node:fs';
import { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { ignore } from '@hawser/core';
import type { LinkSocket } from '@hawser/core/provider';
import { copyOfSocket, isNode } from '@hawser/native/shmem';

export interface InheritedSocket extends Duplex {
  ref(): this;
  unref(): this;
}

/** Bun and Deno cannot make a `Socket` of a descriptor, so there the addon reads and writes it. */
class AddonSocket extends Duplex implements InheritedSocket {
  private readonly socket: LinkSocket;

  constructor(fd: number) {
    super();
    this.socket = copyOfSocket(fd);
    this.socket.start({
      data: (bytes) => this.push(Buffer.from(bytes)),
      end: () => this.once('end', () => this.destroy()).push(null),
      drain: ignore,
    });
  }

  ref(): this {
    this.socket.keepProcessAlive(true);
    return this;
  }

  unref(): this {
    this.socket.keepProcessAlive(false);
    return this;
  }

  override _read(): void {
    // Bytes are pushed as they come.
  }

  override _write(bytes: Buffer, _encoding: string, done: () => void): void {
    this.socket.write(bytes);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    // The original descriptor stays open, so closing our copy would not tell the other end.
    this.socket.end();
    this.socket.destroy();
    done(error);
  }
}

/** Opens a socket that this process was started with. */
export function inheritSocket(fd: number): InheritedSocket {
  if (!isNode) return new AddonSocket(fd);
  // Without `bigint`, the result would overwrite a buffer that Node's module loader reads, and
  // the loader would then stop resolving symbolic links.
  if (!fstatSync(fd, { bigint: true }).isSocket())
    throw new Error(`descriptor ${fd} is not a socket`);
  return new Socket({ fd });
}
