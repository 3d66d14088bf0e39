import { createHmac } from 'node:crypto';
import type net from 'node:net';
import { HawserError } from '@hawser/core/provider';
import { ignore, until } from './sockets.js';

// OpenSSL ties a pre-shared key that comes from a callback to SHA-256.
const options = {
  minVersion: 'TLSv1.3',
  ciphers: 'TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256',
  ca: [] as string[],
  allowHalfOpen: true,
} as const;

function derive(key: string): Buffer {
  return createHmac('sha256', key).update('hawser tcp tls').digest();
}

/** Tells a listener which of its keys is meant. It shows no more of one than the handshake does. */
function identityOf(key: string): string {
  return `hawser ${createHmac('sha256', key).update('hawser tcp name').digest('hex').slice(0, 16)}`;
}

function blame(cause: NodeJS.ErrnoException, place: string): Error {
  // A system call's failure, or a bare close, says nothing about the key.
  const { code } = cause;
  if (code === undefined || /^E[A-Z]+$/.test(code)) return cause;
  return new HawserError(
    'HAWSER_ACCESS_DENIED',
    `The TLS handshake with ${place} failed (${code}). Give both sides the same tcp.tlsKey.`,
    { cause },
  );
}

export async function secureDialled(
  socket: net.Socket,
  key: string,
  place: string,
): Promise<net.Socket> {
  const tls = await import('node:tls');
  if (socket.destroyed) throw new Error('the connection was closed');
  const secured = tls.connect({
    ...options,
    socket,
    pskCallback: () => ({ identity: identityOf(key), psk: derive(key) }),
    // A server may offer a certificate instead of knowing the key. We trust no authority, so that
    // fails, as long as NODE_TLS_REJECT_UNAUTHORIZED has no say.
    rejectUnauthorized: true,
  });
  try {
    await until(secured.on('error', ignore), 'secureConnect');
    return secured;
  } catch (cause) {
    secured.destroy();
    throw blame(cause as Error, place);
  }
}

export async function secureAccepted(
  socket: net.Socket,
  keys: readonly string[],
): Promise<net.Socket> {
  const tls = await import('node:tls');
  if (socket.destroyed) throw new Error('the connection was closed');
  // A caller that names none of them is held to the first.
  const named = (identity: string): string =>
    keys.find((key) => identityOf(key) === identity) ?? keys[0]!;
  return new Promise((resolve, reject) => {
    // A server for each socket, because its events do not say which socket they came from.
    tls
      .createServer({ ...options, pskCallback: (_, identity) => derive(named(identity)) })
      .on('secureConnection', (secured) => resolve(secured.on('error', ignore)))
      .on('tlsClientError', (cause) => reject(blame(cause, 'the caller')))
      .emit('connection', socket);
  });
}
