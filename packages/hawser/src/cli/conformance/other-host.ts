// The two halves of a run between hosts. They talk over TCP, whatever is under test. Each connection
// starts by naming the service that it is for.
import { cpus, release } from 'node:os';
import { hostTarget, type Subject } from '@hawser/conformance';
import { type Context, HawserError, type MeetingPlace, type Peer } from '@hawser/core';
import { describeProviders, type ProviderReport } from '@hawser/core/reports';
import { builtIns } from '../../built-ins.js';
import { open } from '../../index.js';
import { serve } from '../perf/target.js';
import { print } from '../text.js';
import { version } from '../version.js';

type Service = 'describe' | 'target' | 'speed';

/** What a report says of one host. */
export interface Host {
  readonly hawser: string;
  readonly transport: string;
  readonly node: string;
  readonly kernel: string;
  readonly processors: string;
  readonly devices: ProviderReport['devices'];
}

export async function describeHost({ options, transport }: Subject): Promise<Host> {
  const reports = await describeProviders(options, builtIns);
  return {
    hawser: await version(),
    transport,
    node: process.version,
    kernel: `Linux ${release()} ${process.arch}`,
    processors: `${cpus().length} × ${cpus()[0]?.model ?? 'unknown'}`,
    devices: reports.find(({ name }) => name === transport)?.devices ?? [],
  };
}

const openOverTcp = ({ options }: Subject): Promise<Context> =>
  open({ configFile: options?.configFile, transports: 'tcp' });
const reply = (peer: Peer, value: unknown): Promise<void> =>
  peer.send(Buffer.from(JSON.stringify(value)));

async function serveSpeed(peer: Peer, subject: Subject): Promise<void> {
  const context = await open(subject.options);
  try {
    await reply(peer, (await context.listen(subject.listen!)).address);
    context.accept().then(
      (client) => serve(context, client),
      () => undefined,
    );
    await peer.closed;
  } finally {
    await context.close({ signal: AbortSignal.abort() }).catch(() => undefined);
  }
}

async function answer(peer: Peer, subject: Subject): Promise<void> {
  const service = (await peer.receive()).data.toString() as Service;
  if (service === 'target') await hostTarget(peer, subject);
  else if (service === 'speed') await serveSpeed(peer, subject);
  else await reply(peer, await describeHost(subject));
}

/**
 * Serves as the other host until a signal ends it. `announce` makes the line that prints the
 * address.
 */
export async function serveAsOtherHost(
  subject: Subject,
  place: MeetingPlace,
  announce: (address: string) => string,
): Promise<0> {
  const context = await openOverTcp(subject);
  const listen = { host: 'host' in place ? place.host : undefined, port: 0 };
  try {
    const { address } = await context.listen(place);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void context.close());
    print(announce(address));
    for await (const peer of context) {
      answer(peer, { ...subject, listen }).catch((error: unknown) => {
        console.error((error as Error).message);
        return peer.close().catch(() => undefined);
      });
    }
    return 0;
  } finally {
    await context.close();
  }
}

/** A client of the host that runs `serveAsOtherHost`. */
export class OtherHost {
  private constructor(
    private readonly context: Context,
    private readonly address: string,
  ) {}

  static async at(address: string, subject: Subject): Promise<OtherHost> {
    return new OtherHost(await openOverTcp(subject), address);
  }

  async connect(service: Service): Promise<Peer> {
    const peer = await this.context.connect(this.address);
    await peer.send(Buffer.from(service));
    return peer;
  }

  /** Throws unless it would run the same rules, on the same transport. */
  async describe(own: Host): Promise<Host> {
    const host = await this.ask<Host>('describe');
    if (host.hawser === own.hawser && host.transport === own.transport) return host;
    const [ours, theirs] = [own, host].map((each) => `${each.transport} of Hawser ${each.hawser}`);
    throw new HawserError('HAWSER_CONFIG', `This host tests ${ours!}, and the other ${theirs!}.`);
  }

  async ask<T>(service: Service): Promise<T> {
    return JSON.parse((await (await this.connect(service)).receive()).data.toString()) as T;
  }

  close(): Promise<void> {
    return this.context.close({ signal: AbortSignal.abort() }).catch(() => undefined);
  }
}
