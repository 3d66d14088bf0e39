import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/**
 * Starts a Node write to a socket that nobody reads. Give it more bytes than a socket buffers, so
 * that it stalls. The function that it gives lets the write finish, and gives what arrived.
 */
export async function stalledWrite(bytes: Uint8Array): Promise<() => Promise<Buffer>> {
  const path = join(tmpdir(), `hawser-${randomUUID().slice(0, 8)}`);
  const server = createServer({ pauseOnConnect: true }).listen(path);
  const writer = connect(path);
  const [[reader]] = (await Promise.all([once(server, 'connection'), once(writer, 'connect')])) as [
    [Socket],
    unknown,
  ];
  server.close();
  writer.end(bytes);
  assert.ok(writer.writableLength > 0, 'the write did not stall');
  // A write from unmapped pages fails. That shows as bytes that are missing.
  writer.on('error', () => undefined);
  return () => buffer(reader);
}
