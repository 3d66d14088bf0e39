// Both sides take the same two steps: each offers its endpoints, then says which ones connected.
import { HawserError, toHawserError } from '../errors.js';
import { MESSAGE_OVERHEAD, MIN_PACKET_BYTES } from './packets.js';
import type { Descriptor } from '../provider/descriptor.js';
import { breakpoints, select } from '../selection/select.js';
import { messageRoutes } from '../selection/routes.js';
import type { Transport } from '../transports.js';
import type { Connection } from '../peer/connection.js';
import { errorFields, Fields } from '../control/fields.js';
import { closeAll, noRoomForDescriptors } from '../control/frames.js';
import { Path } from './channel.js';

/** One transport's attempt to reach the peer. */
interface Attempt {
  readonly name: string;
  readonly path?: Path;
  /** HAWSER_UNSUPPORTED where that is only natural. */
  failure?: HawserError;
}

const natural = (message: string): HawserError => new HawserError('HAWSER_UNSUPPORTED', message);

/** That passes, so it should not leave the peer on a slow route for good. */
function checkDescriptors(attempts: readonly Attempt[]): void {
  for (const { failure } of attempts) {
    const { code } = (failure?.cause ?? {}) as NodeJS.ErrnoException;
    if (code === 'EMFILE' || code === 'ENFILE') throw failure!;
  }
}

async function begin(connection: Connection, { name, iface, reason }: Transport): Promise<Attempt> {
  if (iface === undefined) return { name, failure: natural(reason) };
  const path = new Path(connection, name, iface);
  connection.paths.unshift(path);
  try {
    path.use(await iface.createEndpoint(path.link));
    return { name, path };
  } catch (error) {
    return { name, path, failure: toHawserError(error, 'HAWSER_UNREACHABLE', 'make an endpoint') };
  }
}

function failureAtPeer(entries: Fields, name: string): HawserError | undefined {
  if (!entries.has(name)) return natural('The peer does not have it.');
  const entry = entries.fields(name);
  if (!entry.has('failure')) return undefined;
  const { code, message } = entry.error('failure');
  return new HawserError(code, `At the peer: ${message}`);
}

function sendOffers(
  { services, proven: { frames } }: Connection,
  attempts: readonly Attempt[],
): void {
  const board = frames.socket.passesDescriptors ? services.board.descriptor : undefined;
  const descriptors: Descriptor[] = board ? [board] : [];
  const entries = attempts.map(({ name, path, failure }) => {
    if (failure !== undefined) return [name, { failure: errorFields(failure) }];
    const { details, descriptors: own = [] } = path!.endpoint!.address ?? {};
    const entry = {
      details,
      first: descriptors.length,
      count: own.length,
      packetBytes: path!.packetBytes,
    };
    descriptors.push(...own);
    return [name, entry];
  });
  const offers: unknown = Object.fromEntries(entries);
  frames.step({ window: services.config.core.messageWindow, board: !!board, offers }, descriptors);
}

/** Says whether the peer is link-only: it keeps packets on the control link, and offers only memory. */
async function takeOffers(connection: Connection, attempts: readonly Attempt[]): Promise<boolean> {
  const { fields, descriptors, short } = await connection.proven.frames.nextWithDescriptors();
  try {
    if (short) throw noRoomForDescriptors();
    connection.checkAlive();
    connection.peerWindow = fields.size('window', 2 * MESSAGE_OVERHEAD);
    if (fields.raw.board === true && descriptors[0] !== undefined) {
      connection.board.open(descriptors[0]);
      connection.services.board.readers++;
      // If we fell asleep with no reader, nobody has been made to see that.
      connection.services.board.publish();
    }
    const offers = fields.fields('offers');
    const linkOnly = fields.raw.linkOnly === true;
    const connect = async (attempt: Attempt): Promise<void> => {
      attempt.failure ??= failureAtPeer(offers, attempt.name);
      if (attempt.failure !== undefined) return;
      const { path } = attempt as Required<Attempt>;
      const offer = offers.fields(attempt.name);
      const first = offer.size('first');
      const theirs = descriptors.slice(first, first + offer.size('count'));
      if (linkOnly) path.dropPackets();
      if (path.lane !== undefined) {
        connection.packetLimits.set(
          path.name,
          Math.min(path.packetBytes, offer.size('packetBytes', MIN_PACKET_BYTES)),
        );
      }
      try {
        await path.endpoint!.connect?.({ details: offer.raw.details, descriptors: theirs });
      } catch (error) {
        attempt.failure ??= toHawserError(error, 'HAWSER_UNREACHABLE', 'connect');
        // The peer's endpoint may be waiting for ours.
        connection.calls.notify('unreachable', {
          [path.name]: { failure: errorFields(attempt.failure) },
        });
      }
    };
    await Promise.race([Promise.all(attempts.map(connect)), connection.closed.promise]);
    return linkOnly;
  } finally {
    closeAll(descriptors);
  }
}

/** A transport that failed is a downgrade if messages would have taken it, or it reaches memory. */
function reportDowngrades(
  connection: Connection,
  attempts: readonly Attempt[],
  linkOnly: boolean,
): void {
  const { services, paths, locality } = connection;
  const { rules } = services.config;
  const stranded =
    !linkOnly && paths.every(({ lane, lastResort }) => lane === undefined || lastResort);
  const query = { operation: 'send', local: 'host', remote: 'host', locality } as const;
  for (const { name, path, failure } of attempts) {
    if (path === undefined || failure === undefined) continue;
    const routes = messageRoutes([...paths, path], 'host', false);
    const wanted = breakpoints(routes, rules).some(
      (size) => select(routes, query, size, rules).chosen.offer === path,
    );
    const broken = failure.code !== 'HAWSER_UNSUPPORTED';
    if (broken ? wanted || path.kinds.length > 0 : wanted && stranded) {
      services.downgrades.report('HAWSER_UNREACHABLE', name, 'with a peer', failure.message);
    }
  }
}

/** Tries every transport with the peer, and keeps those that work on both sides. */
export async function negotiate(connection: Connection): Promise<void> {
  const { frames } = connection.proven;
  const attempts = await Promise.all(
    connection.services.transports.map((each) => begin(connection, each)),
  );
  if (connection.error !== undefined) throw connection.error;
  connection.calls.handle('unreachable', (details) => {
    const news = new Fields(details);
    for (const attempt of attempts) {
      const failure = news.has(attempt.name) ? failureAtPeer(news, attempt.name) : undefined;
      if (failure !== undefined) attempt.path?.close((attempt.failure ??= failure));
    }
    return undefined;
  });
  sendOffers(connection, attempts);
  const linkOnly = await takeOffers(connection, attempts);
  checkDescriptors(attempts);
  const results = attempts.map(({ name, failure }) => [
    name,
    { failure: failure && errorFields(failure) },
  ]);
  frames.step({ results: Object.fromEntries(results) as unknown });
  const theirs = (await frames.next()).fields('results');

  for (const attempt of attempts) {
    const failure = (attempt.failure ??= failureAtPeer(theirs, attempt.name));
    if (failure === undefined) continue;
    connection.unusable.set(attempt.name, failure.message);
    attempt.path?.close(failure);
  }
  connection.paths = connection.paths.filter(({ name }) => !connection.unusable.has(name));
  reportDowngrades(connection, attempts, linkOnly);
  connection.open();
}
