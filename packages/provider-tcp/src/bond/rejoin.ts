// How a new connection proves that it belongs to a bond, and takes over a strand.
//
// The bond's secret is the HMAC-SHA-256 of `the socket` under the control link's. A new watch connection
// sends only the ticket. A data connection that is to take over a strand sends the ticket, and then:
//
//   listener  32 bytes  a nonce
//   dialler   64 bytes  a nonce, and the HMAC of `hawser tcp rejoin dial` and both nonces
//   listener  32 bytes  the same for `accept`. A dialler that is only trying a path closes here
//   dialler   16 bytes  the strand (u32: 0 control, 1 data), a higher generation (u32), bytes read (f64)
//   listener  16 bytes  the same, with its own count
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type net from 'node:net';
import { HawserError } from '@hawser/core/provider';
import { PROOF_BYTES } from '../preamble.js';
import { readExactly } from '../sockets.js';

const MOVE_BYTES = 16;

export interface Move {
  readonly strand: number;
  readonly generation: number;
  readonly received: number;
}

/** Names a bond to its listener. It can be replayed, so it proves nothing. */
export function ticketOf(secret: Uint8Array): Buffer {
  return createHmac('sha256', secret).update('hawser tcp bond').digest();
}

function sign(secret: Uint8Array, end: 'dial' | 'accept', nonces: readonly Buffer[]): Buffer {
  const hmac = createHmac('sha256', secret).update(`hawser tcp rejoin ${end}`);
  return hmac.update(Buffer.concat(nonces)).digest();
}

async function expectProof(socket: net.Socket, proof: Buffer): Promise<void> {
  if (timingSafeEqual(await readExactly(socket, PROOF_BYTES), proof)) return;
  throw new HawserError('HAWSER_ACCESS_DENIED', 'What answers there is not the peer.');
}

export async function answerChallenge(socket: net.Socket, secret: Uint8Array): Promise<void> {
  const nonces = [await readExactly(socket, PROOF_BYTES), randomBytes(PROOF_BYTES)];
  socket.write(Buffer.concat([nonces[1]!, sign(secret, 'dial', nonces)]));
  await expectProof(socket, sign(secret, 'accept', nonces));
}

export async function challenge(socket: net.Socket, secret: Uint8Array): Promise<void> {
  const ours = randomBytes(PROOF_BYTES);
  socket.write(ours);
  const nonces = [ours, await readExactly(socket, PROOF_BYTES)];
  await expectProof(socket, sign(secret, 'dial', nonces));
  socket.write(sign(secret, 'accept', nonces));
}

export function writeMove(socket: net.Socket, { strand, generation, received }: Move): void {
  const bytes = Buffer.alloc(MOVE_BYTES);
  bytes.writeUInt32LE(strand, 0);
  bytes.writeUInt32LE(generation, 4);
  bytes.writeDoubleLE(received, 8);
  socket.write(bytes);
}

export async function readMove(socket: net.Socket): Promise<Move> {
  const bytes = await readExactly(socket, MOVE_BYTES);
  const [strand, generation] = [bytes.readUInt32LE(0), bytes.readUInt32LE(4)];
  return { strand, generation, received: bytes.readDoubleLE(8) };
}
