import { setTimeout } from 'node:timers/promises';
import { Child, withChildren } from '../child.js';
import type { Placement } from '../cpus.js';
import { freePort, HOST } from '../port.js';
import { parseSeconds } from './output.js';

const RETRY_MS = 100;

export interface UcxTest {
  /** The value of UCX_TLS. */
  readonly transports: string;
  readonly flags: string;
  /** Further flags that might make it faster. Each set is tried, and the fastest counts. */
  readonly tunings: readonly string[];
  /** How many of its operations make one of the row's. */
  readonly times?: number;
}

/** Runs a server and a client, and gives the seconds that one of the row's operations takes. */
export async function runPerftest(
  program: string,
  test: UcxTest,
  tuning: string,
  placement: Placement,
  timeoutMs: number,
): Promise<number> {
  const env = { ...process.env, UCX_TLS: test.transports, UCX_NET_DEVICES: 'lo' };
  const args = `-p ${await freePort()} -f -v ${test.flags} ${tuning}`.trim().split(' ');
  const start = (name: string, cpus: string | undefined, ...host: string[]): Child =>
    new Child(`ucx_perftest's ${name}`, [program, ...host, ...args], { cpus, env, timeoutMs });

  return withChildren(async (children) => {
    const server = start('server', placement.receiver);
    const serverFailed = server.ended.then((fault) => fault ?? new Promise<never>(() => undefined));
    children.push(server);
    // The server takes one connection, so only the client itself can find out whether it listens.
    for (;;) {
      await Promise.race([setTimeout(RETRY_MS), server.death()]);
      const client = (children[1] = start('client', placement.sender, HOST));
      const fault = await Promise.race([client.ended, serverFailed]);
      // A fault after the result, on the way out, does not spoil it.
      if (fault === undefined || /overall_mr\n.*\d\n/s.test(client.output)) {
        return parseSeconds(client.output) * (test.times ?? 1);
      }
      if (!/connect\(.*refused/i.test(client.output)) throw new Error(fault);
    }
  });
}
