// Each side proves the secret with an HMAC over both sides' nonces, so nothing can be replayed.
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { HawserError, violation } from '../errors.js';
import { ID_BYTES } from '../services.js';
import { isId } from './credentials.js';
import type { Fields } from './fields.js';
import type { FrameSocket } from './frames.js';

const WIRE_VERSION = 1;

/** Extensions of the wire version. One is used only if both sides name it. docs/protocol.md has each. */
export const FEATURES = [
  'doorbell',
  'files',
  'names',
  'reply-area',
  'reroute',
  'standby',
  'streams',
  'withdraw',
] as const;

export type Feature = (typeof FEATURES)[number];

/** A link on which both sides have proved the secret. */
export interface Proven {
  readonly frames: FrameSocket;
  /** The other side's. */
  readonly incarnation: string;
  readonly secret: Buffer;
  /** Those that both sides have. */
  readonly features: readonly Feature[];
}

type Role = 'dialler' | 'listener' | 'link';

function sign(secret: Buffer, role: Role, transcript: string): Buffer {
  return createHmac('sha256', secret).update(`hawser ${role} ${transcript}`).digest();
}

function proves(proof: string, expected: Buffer): boolean {
  const given = Buffer.from(proof, 'hex');
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function hello(frames: FrameSocket, incarnation: string, features?: readonly Feature[]): string {
  const nonce = randomBytes(ID_BYTES).toString('hex');
  frames.step({ hawser: WIRE_VERSION, incarnation, nonce, features });
  return `${incarnation} ${nonce}`;
}

/**
 * A dialler tries an abstract socket first, and any local user can bind that name while its context
 * is on another host. So a proof made on a Unix socket must be worthless over the network.
 */
function transcriptOf({ socket }: FrameSocket, dialler: string, listener: string): string {
  return `${dialler} ${listener}${socket.locality === 'remote' ? ' remote' : ''}`;
}

function readHello(
  fields: Fields,
  ours: readonly Feature[] = [],
): { incarnation: string; transcript: string; features: Feature[] } {
  const version = fields.size('hawser');
  if (version !== WIRE_VERSION) {
    const message = `The peer speaks wire version ${version}, and this Hawser ${WIRE_VERSION}.`;
    throw new HawserError('HAWSER_PROTOCOL', `${message} Upgrade the older one.`);
  }
  const { incarnation, nonce, features: theirs } = fields.raw;
  if (!isId(incarnation) || !isId(nonce)) throw violation('a malformed greeting');
  const features = ours.filter((name) => Array.isArray(theirs) && theirs.includes(name));
  return { incarnation, transcript: `${incarnation} ${nonce}`, features };
}

function denied(): HawserError {
  const message =
    'The two sides do not have the same secret. Pass the one given to listen, or connect to listener.address.';
  return new HawserError('HAWSER_ACCESS_DENIED', message);
}

export async function proveAsDialler(
  frames: FrameSocket,
  own: string,
  secret: Buffer,
  expected: string | undefined,
  offered?: readonly Feature[],
): Promise<Proven> {
  const ours = hello(frames, own, offered);
  const { incarnation, transcript: theirs, features } = readHello(await frames.next(), offered);
  if (incarnation !== (expected ?? incarnation)) {
    throw new HawserError('HAWSER_UNREACHABLE', 'another context listens there now');
  }
  const transcript = transcriptOf(frames, ours, theirs);
  frames.step({ proof: sign(secret, 'dialler', transcript).toString('hex') });
  const answer = await frames.next();
  if (!answer.has('proof') || !proves(answer.text('proof'), sign(secret, 'listener', transcript))) {
    throw denied();
  }
  frames.trusted = true;
  return { frames, incarnation, secret: sign(secret, 'link', transcript), features };
}

export async function proveAsListener(
  frames: FrameSocket,
  own: string,
  secrets: () => readonly Buffer[],
  offered?: readonly Feature[],
): Promise<Proven> {
  const greeting = await frames.next();
  // Answered whatever its version, so that the dialler can name ours.
  const ours = hello(frames, own, offered);
  const { incarnation, transcript: theirs, features } = readHello(greeting, offered);
  const transcript = transcriptOf(frames, theirs, ours);
  const proof = (await frames.next()).text('proof');
  const secret = secrets().find((each) => proves(proof, sign(each, 'dialler', transcript)));
  if (secret === undefined) {
    frames.step({});
    throw denied();
  }
  frames.trusted = true;
  frames.step({ proof: sign(secret, 'listener', transcript).toString('hex') });
  return { frames, incarnation, secret: sign(secret, 'link', transcript), features };
}
