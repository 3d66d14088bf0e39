import type { Settings, Values } from '@hawser/core/provider';

export const settings = {
  interfaces: {
    type: 'list',
    default: [],
    help: 'The interfaces that a wildcard listener advertises, best first: names such as eth0 or ens*, or ranges such as 10.0.0.0/8. A leading ^ excludes. By default, all but bridges and loopback.',
  },
  port: {
    type: 'integer',
    default: undefined,
    min: 0,
    max: 65535,
    help: 'Makes every context listen on this port as it opens, so that its address works from other hosts. 0 takes any free port.',
  },
  host: {
    type: 'string',
    default: undefined,
    help: 'Makes every context listen on this local address as it opens. With only a port set, it listens on all of them.',
  },
  advertisedHost: {
    type: 'string',
    default: undefined,
    help: "The name or address that peers are told to dial, where it is not this host's own, as behind NAT.",
  },
  advertisedPort: {
    type: 'integer',
    default: undefined,
    min: 1,
    max: 65535,
    help: 'The port that peers are told to dial, where another is forwarded to the one that listens.',
  },
  keepAlive: {
    type: 'integer',
    default: 5,
    min: 0,
    max: 32767,
    help: 'How many seconds of silence pass before the kernel probes a peer. A vanished host is found about 10 seconds after that. 0 turns probing off.',
  },
  tlsKey: {
    type: 'string',
    default: undefined,
    secret: true,
    help: 'Encrypts every TCP connection with TLS under this pre-shared key. Both sides need the same one; make it long and random.',
  },
  handshakeTimeout: {
    type: 'integer',
    default: 30_000,
    min: 1,
    max: 3_600_000,
    help: 'How many milliseconds a caller has to introduce itself, and a peer to make its data connection.',
  },
  maxHandshakes: {
    type: 'integer',
    default: 1024,
    min: 2,
    help: 'How many callers that have not introduced themselves one listener holds. Beyond that, the oldest is dropped.',
  },
} as const satisfies Settings;

export type TcpSettings = Values<typeof settings>;
