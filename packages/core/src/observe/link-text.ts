import { inspect } from 'node:util';
import { describePlace } from '../provider/hosts.js';
import type { LinkAddresses } from '../provider/platform.js';

/** The name is the peer's own text, so it is quoted, with any line break or escape made plain. */
function describePeer({ id, name }: { id: string; name?: string }): string {
  if (name === undefined) return id.slice(0, 8);
  return `${inspect(name, { maxStringLength: 80, breakLength: Infinity })} (${id.slice(0, 8)})`;
}

/** As in "'worker' (3fa4b2c1) at 10.0.0.2:7000, from 10.0.0.1 on eth0, TLS off". */
export function describeLink(
  peer: { id: string; name?: string },
  addresses: LinkAddresses | undefined,
): string {
  if (addresses === undefined) return `${describePeer(peer)} on this host`;
  const { local, remote, interface: name, tls } = addresses;
  const from = name === undefined ? local.host : `${local.host} on ${name}`;
  return `${describePeer(peer)} at ${describePlace(remote)}, from ${from}, TLS ${tls ? 'on' : 'off'}`;
}
