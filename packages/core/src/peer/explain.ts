import type { Channels } from '../channel/channels.js';
import type { Channel } from '../channel/channel.js';
import type { Memories } from '../memory/memories.js';
import type { Protocol } from '../observe/stats.js';
import type { LinkAddresses } from '../provider/platform.js';
import type { Attachment } from '../rma/attachment.js';
import { oneSidedRoutes, type Route } from '../selection/routes.js';
import type { Locality, OperationName } from '../selection/rule.js';
import { breakpoints, type Query, select, type Selection } from '../selection/select.js';
import type { Services } from '../services.js';

/** How one operation travels, for one pair of memory kinds and one range of sizes. */
export interface RouteExplanation {
  /** The operation that this is about. */
  readonly operation: OperationName;
  /** The kind of memory on this side. */
  readonly local: string;
  /** A send has none: its receiver chooses. */
  readonly remote?: string;
  /**
   * For a send, whether it is from a region, which a receiver can read, or from any other buffer. Part
   * of a host allocation goes as a buffer, unless the peer has attached a key into that allocation.
   */
  readonly source?: 'region' | 'buffer';
  /** Both inclusive. */
  readonly minBytes: number;
  /** The largest size that it holds for. */
  readonly maxBytes: number;
  /** The one that is chosen. */
  readonly transport: string;
  /** How the bytes travel over it. */
  readonly protocol: Protocol;
  /** Whether device memory passes through a buffer on the host, or host memory through a device's. */
  readonly staged: boolean;
  /**
   * Present on a `staged` route whose device pins allocated host memory, and reaches it in place. Only
   * other host memory is then staged, and what cannot be pinned.
   */
  readonly pinnable?: true;
  /** Present on an `emulated` route whose requests the peer's threads answer, and not its event loop. */
  readonly threaded?: true;
  /** By transport, the reason against it. */
  readonly rejected: Readonly<Record<string, string>>;
}

/** What `Peer.explain` gives. */
export interface Explanation {
  /** Its `id` and `name`. */
  readonly peer: { readonly id: string; readonly name?: string };
  /** Where the control link runs, and whether under TLS. Absent for a peer on this host. */
  readonly link?: LinkAddresses;
  /** Whether the peer is on this host. */
  readonly locality: Locality;
  /** Those that reach this peer have no reason. */
  readonly transports: readonly { readonly name: string; readonly reason?: string }[];
  /** What a provider has found that it must do by slower means, with this peer or any other. */
  readonly fallbacks: readonly {
    readonly transport: string;
    readonly occasion: string;
    readonly reason: string;
  }[];
  /** What is expected of memory that the peer allocated, before any has been tried. */
  readonly routes: readonly RouteExplanation[];
  /** What was found by trying, for each region that is attached now. */
  readonly regions: readonly {
    readonly memory: string;
    readonly byteLength: number;
    readonly routes: readonly RouteExplanation[];
  }[];
}

interface Subject {
  readonly heading: Pick<RouteExplanation, 'operation' | 'local' | 'remote' | 'source'>;
  readonly routes: readonly Route<Channel>[];
  readonly sizes: readonly number[];
  /** By transport, why it does not reach the memory directly. */
  readonly failures?: ReadonlyMap<string, string>;
  at(size: number): Selection<Route<Channel>> & { protocol: Protocol };
  /** What `staged` and `protocol` leave unsaid about a route. */
  qualifiers?(route: Route<Channel>): Pick<RouteExplanation, 'pinnable' | 'threaded'>;
}

const SLOWER = 'It is expected to be slower.';
const ONE_SIDED = ['put', 'get', 'atomic'] as const;

function reasonAgainst(
  channel: Channel,
  subject: Subject,
  size: number,
  rule: number | undefined,
): string {
  const own = subject.routes.filter(({ offer }) => offer === channel);
  if (own.length === 0)
    return 'It carries no packets, and does not reach this memory for this operation.';
  const from = Math.min(...own.map(({ minBytes }) => minBytes));
  if (size < from) return `It serves from ${from} bytes on.`;
  if (rule !== undefined) return `Rule ${rule + 1} prefers another.`;
  return channel.lastResort ? 'It serves only where no transport can.' : SLOWER;
}

function rows({ all, standby, unusable }: Channels, subject: Subject): RouteExplanation[] {
  const found: RouteExplanation[] = [];
  let last = '';
  for (const size of subject.sizes) {
    const { chosen, rule, protocol } = subject.at(size);
    const rejected = Object.fromEntries(unusable);
    for (const { name } of standby) rejected[name] = SLOWER;
    for (const channel of all) {
      const failure = subject.failures?.get(channel.name);
      if (failure !== undefined) rejected[channel.name] = `Direct access failed. ${failure}`;
      else if (channel !== chosen.offer)
        rejected[channel.name] = reasonAgainst(channel, subject, size, rule);
    }
    const { transport, staged } = chosen;
    const row = { transport, protocol, staged, ...subject.qualifiers?.(chosen), rejected };
    if (JSON.stringify(row) === last) continue;
    last = JSON.stringify(row);
    if (found.length > 0) found.push({ ...found.pop()!, maxBytes: size - 1 });
    found.push({ ...subject.heading, minBytes: size, maxBytes: Number.MAX_SAFE_INTEGER, ...row });
  }
  return found;
}

/** Whether a device copies between itself and host memory in this process, ours or a mapping. */
function isPinnable({ local, remote }: Query, route: Route<Channel>, memories: Memories): boolean {
  if (!route.direct || !route.staged) return false;
  if (local === 'host') return memories.pins(remote);
  return remote === 'host' && !!route.offer.capabilities.transfers?.maps && memories.pins(local);
}

function oneSided(
  query: Query,
  routes: readonly Route<Channel>[],
  { config: { rules }, memories }: Services,
  isThreaded: (channel: Channel) => boolean,
): Subject {
  const { operation, local, remote } = query;
  return {
    heading: { operation, local, remote },
    routes,
    sizes: breakpoints(routes, rules),
    at(size) {
      const selection = select(routes, query, size, rules);
      return { ...selection, protocol: selection.chosen.direct ? 'direct' : 'emulated' };
    },
    qualifiers: (route) => ({
      ...(isPinnable(query, route, memories) && { pinnable: true }),
      ...(!route.direct && isThreaded(route.offer) && { threaded: true }),
    }),
  };
}

function messages({ planner, all, link }: Channels, kind: string, region: boolean): Subject {
  const routes = planner.routes(kind, region);
  const edges = all
    .map((channel) => channel.thresholds(kind))
    .flatMap((t) => [t.maxEager + 1, t.maxMedium + 1, t.minRead]);
  return {
    heading: { operation: 'send', local: kind, source: region ? 'region' : 'buffer' },
    routes,
    sizes: breakpoints(routes, link.services.config.rules, [1, 8, ...edges]),
    at: (size) => planner.plan(kind, region, size, 0),
  };
}

export function explain(channels: Channels, attachments: readonly Attachment[]): Explanation {
  const { all, standby, unusable } = channels;
  const { locality, services } = channels.link;
  const kinds = services.memories.names;
  const pairs = ONE_SIDED.flatMap((operation) =>
    (operation === 'atomic' ? ['host'] : kinds).map((local) => ({ operation, local })),
  );

  const expected = kinds.flatMap((remote) =>
    pairs.map(({ operation, local }) => {
      const query = { operation, local, remote, locality };
      const reaches = ({ kinds: reached, capabilities }: Channel): boolean =>
        reached.includes(remote) &&
        (operation !== 'atomic' || (remote === 'host' && !!capabilities.transfers?.maps));
      const isThreaded = ({ offload }: Channel): boolean =>
        remote === 'host' && offload !== undefined;
      return oneSided(query, oneSidedRoutes(all, query, reaches), services, isThreaded);
    }),
  );
  const sends = [
    messages(channels, 'host', false),
    ...kinds.map((kind) => messages(channels, kind, true)),
  ];
  const tried = ({ shape, routes }: Attachment): Explanation['regions'][number] => ({
    memory: shape.memory,
    byteLength: shape.byteLength,
    routes: pairs.flatMap(({ operation, local }) => {
      const subject = oneSided(
        routes.query(operation, local),
        routes.all(operation, local),
        services,
        (channel) => routes.isThreaded(channel),
      );
      return rows(channels, { ...subject, failures: routes.failures });
    }),
  });

  const { id, name, addresses } = channels.link.label;
  return {
    peer: { id, ...(name !== undefined && { name }) },
    ...(addresses && { link: JSON.parse(JSON.stringify(addresses)) as LinkAddresses }),
    locality,
    transports: [
      ...[...standby, ...all].map(({ name }) => ({ name })),
      ...[...unusable].map(([name, reason]) => ({ name, reason })),
    ],
    fallbacks: structuredClone([...services.downgrades.fallbacks.values()]),
    routes: [...sends, ...expected].flatMap((subject) => rows(channels, subject)),
    regions: attachments.filter(({ usable }) => usable).map(tried),
  };
}
