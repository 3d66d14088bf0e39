import type { Settings, Values } from '@hawser/core/provider';
import { rangeFault } from './hosts.js';
import type { Keys } from './keys.js';

export const settings = {
  interfaces: {
    type: 'list',
    default: [],
    review: (patterns: readonly string[]) => patterns.map(rangeFault).find(Boolean),
    help: 'The interfaces that a wildcard listener advertises, and that transfers spread over, best first: names such as eth0 or ens*, or ranges such as 10.0.0.0/8. A leading ^ excludes. By default, all but bridges and loopback.',
  },
  port: {
    type: 'range',
    default: undefined,
    min: 0,
    max: 65535,
    help: 'Makes every context listen on this port as it opens, so that its address works from other hosts. 0 takes any free port, and a range such as 7000-7015 the first free one in it.',
  },
  host: {
    type: 'string',
    format: 'host',
    default: undefined,
    help: 'Makes every context listen on this local address as it opens. With only a port set, it listens on all of them.',
  },
  advertisedHost: {
    type: 'string',
    format: 'host',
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
    help: 'A peer survives a network outage of this many seconds plus 10, and is lost after a longer one. 0 turns keepalive off.',
  },
  threads: {
    type: 'integer',
    default: undefined,
    min: 0,
    max: 32,
    help: 'How many threads serve peers and move long transfers, each with its own connection on every link. By default, half the cores, up to 8. With 0, the event loop does everything.',
  },
  tlsKey: {
    type: 'string',
    default: undefined,
    secret: true,
    help: 'Encrypts every TCP connection with TLS under this pre-shared key. Both sides need the same one; make it long and random.',
  },
  tlsSecondKey: {
    type: 'string',
    default: undefined,
    secret: true,
    help: 'A second key, while keys are being changed. Two sides connect if they have either key in common.',
  },
  tlsKeyFile: {
    type: 'string',
    format: 'path',
    default: undefined,
    help: 'A file to take the key from instead, with a second key on a second line. It is read again for each new connection.',
  },
  requireTls: {
    type: 'boolean',
    default: false,
    help: 'Refuses to open a context that has no TLS key.',
  },
  handshakeTimeout: {
    type: 'integer',
    default: 30_000,
    min: 1,
    max: 3_600_000,
    help: 'How many milliseconds to allow for a TCP connection to open and finish its handshake.',
  },
  maxHandshakes: {
    type: 'integer',
    default: 1024,
    min: 2,
    help: 'How many unfinished handshakes one listener holds. Beyond that, the oldest is dropped.',
  },
} as const satisfies Settings;

/** With the keys that they lead to, and whether the addon may be used. */
export type TcpSettings = Values<typeof settings> & {
  readonly keys?: Keys;
  readonly native?: boolean;
};
