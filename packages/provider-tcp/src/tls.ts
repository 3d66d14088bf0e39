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
    pskCallback: () => ({ identity: 'hawser', psk: derive(key) }),
    // A server may offer a certificate instead of knowing the key. We trust no authority, so that
    // fails, as long as NODE_TLS_REJECT_UNAUTHORIZED has no say.
    rejectUnauthorized: true,
  });
  try {
    await until(secured.on('error', ignore), 'secureConnect');
    return secured;
  } catch (cause) {
    secured.destroy();
    // A system call's failure, or a bare close, says nothing about the key.
    const { code } = cause as NodeJS.ErrnoException;
    if (code === undefined || /^E[A-Z]+$/.test(code)) throw cause;
    throw new HawserError(
      'HAWSER_ACCESS_DENIED',
      `The TLS handshake with ${place} failed (${code}). Give both sides the same tcp.tlsKey.`,
      { cause },
    );
  }
}

export async function secureAccepted(socket: net.Socket, key: string): Promise<net.Socket> {
  const tls = await import('node:tls');
  if (socket.destroyed) throw new Error('the connection was closed');
  return new Promise((resolve, reject) => {
    // A server for each socket, because its events do not say which socket they came from.
    tls
      .createServer({ ...options, pskCallback: () => derive(key) })
      .on('secureConnection', (secured) => resolve(secured.on('error', ignore)))
      .on('tlsClientError', reject)
      .emit('connection', socket);
  });
}
