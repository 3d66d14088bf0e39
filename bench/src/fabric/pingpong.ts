import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { Child, withChildren } from '../child.js';
import type { Placement } from '../cpus.js';
import { freePort, HOST } from '../port.js';

const RETRY_MS = 100;

/** What stands in for EFA, for both contenders. LD_LIBRARY_PATH chooses the libfabric of both. */
export const STAND_IN = { fabricProvider: 'tcp;ofi_rxm', devices: ['lo'] } as const;

export interface PingPongJob {
  readonly work: 'fi_pingpong';
  readonly bytes: number;
  readonly iterations: number;
}

export function whyNoPingPong(): string | undefined {
  return (
    spawnSync('fi_pingpong', ['-h']).error && 'fi_pingpong was not found; it is in libfabric-bin.'
  );
}

/** Gives the seconds that one message takes one way. */
export async function runPingPong(
  { bytes, iterations }: PingPongJob,
  placement: Placement,
  timeoutMs: number,
): Promise<number> {
  const port = await freePort();
  const command =
    `fi_pingpong -p ${STAND_IN.fabricProvider} -d ${STAND_IN.devices[0]} -e rdm -S ${bytes} -I ${iterations}`.split(
      ' ',
    );
  const start = (name: string, cpus: string | undefined, ...more: string[]): Child =>
    new Child(`fi_pingpong's ${name}`, [...command, ...more], { cpus, timeoutMs });

  return withChildren(async (children) => {
    const server = (children[0] = start('server', placement.receiver, '-B', port));
    for (;;) {
      await Promise.race([setTimeout(RETRY_MS), server.death()]);
      const client = (children[1] = start('client', placement.sender, '-P', port, HOST));
      const fault = await client.ended;
      const microseconds = /Mxfers\/sec\n.* ([\d.]+) +[\d.]+\n/.exec(client.output)?.[1];
      if (microseconds !== undefined) return Number(microseconds) / 1e6;
      if (!/refused/i.test(client.output)) throw new Error(fault ?? 'fi_pingpong gave no result');
    }
  });
}
