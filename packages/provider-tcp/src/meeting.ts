import { timingSafeEqual } from 'node:crypto';
import net from 'node:net';
import { HawserError, type PeerLink } from '@hawser/core/provider';
import { describe, dial, withEitherKey } from './dial.js';
import type { Inlet } from './inlet.js';
import { Listener } from './listener.js';
import type { Origin } from './network.js';
import type { Path } from './path.js';
import { proof, PROOF_BYTES } from './preamble.js';
import type { TcpSettings } from './settings.js';
import { destroyOnAbort, readExactly } from './sockets.js';

const LOOPBACK = '127.0.0.1';

export interface Terms {
  readonly link: PeerLink;
  /** Absent where the control link is a Unix socket. */
  readonly origin: Origin | undefined;
  readonly settings: TcpSettings;
  /** Gives up, and destroys the sockets that were made. */
  readonly signal: AbortSignal;
  /** Present if the connection is a rail. `limit` is as for `dial`. */
  readonly rail?: { readonly name: string; readonly path: Path; readonly limit: number };
}

/** One side's part in making the data connection, or a rail. The side that dialled the control link dials it. */
export interface Meeting {
  /** Where this side listens, if not on the control link's port. */
  readonly port?: number;
  /** Gives a socket on which both ends have proved the link's secret. */
  open(remotePort: number | undefined, inlet?: Inlet): Promise<net.Socket>;
}

export function dialData({ link, origin, settings, signal, rail }: Terms): Meeting {
  return {
    async open(remotePort, inlet) {
      const port = remotePort ?? origin?.place.port;
      if (port === undefined) throw new HawserError('HAWSER_PROTOCOL', 'The peer named no port.');
      const place = { host: origin?.place.host ?? LOOPBACK, port, ...rail?.path.place };
      const opening = proof(link.secret, 'dial', rail?.name);
      const call = { purpose: 'data', opening, limit: rail?.limit } as const;
      const known = origin?.place.key;
      const { socket } = await withEitherKey(known ? [known] : settings.keys?.(), (key) => {
        // TLS takes over the reading of the socket beneath it.
        const raw = key === undefined && inlet ? inlet.createSocket() : new net.Socket();
        return dial(raw.unref(), { ...place, key }, call, settings, signal);
      });
      destroyOnAbort(socket, signal);
      const answer = await readExactly(socket, PROOF_BYTES);
      if (timingSafeEqual(answer, proof(link.secret, 'accept', rail?.name))) return socket;
      throw new HawserError(
        'HAWSER_ACCESS_DENIED',
        `What answers at ${describe(place)} is not the peer. Forward that port to one process only.`,
      );
    },
  };
}

export async function acceptData(terms: Terms): Promise<Meeting> {
  const { link, origin, settings, signal, rail } = terms;
  const shared = origin?.listener?.takesControl ? origin.listener : undefined;
  const listener = shared ?? new Listener(settings);
  const host = rail?.path.index ? origin?.listener?.bound?.address : origin?.place.host;
  const port = shared ? undefined : (await listener.bind(host ?? LOOPBACK, 0)).port;
  if (signal.aborted && !shared) listener.close();
  signal.throwIfAborted();

  // The peer may dial as soon as it has our address, which can be before `open` is called here.
  const arrival = new Promise<net.Socket | undefined>((resolve) => {
    signal.addEventListener('abort', () => resolve(undefined));
    listener.expect(proof(link.secret, 'dial', rail?.name), signal, (socket) => {
      destroyOnAbort(socket, signal);
      resolve(socket);
    });
  });

  return {
    port,
    async open(_remotePort, inlet) {
      const arrived = await arrival;
      if (arrived === undefined) throw signal.reason;
      const socket = inlet?.adopt(arrived) ?? arrived;
      destroyOnAbort(socket, signal);
      socket.write(proof(link.secret, 'accept', rail?.name));
      return socket;
    },
  };
}
