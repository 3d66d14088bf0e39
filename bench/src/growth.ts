// Whether time and memory grow in proportion: each job at its usual size, and at ten times that.
import { execFileSync } from 'node:child_process';
import { type Context, open, type Peer } from 'hawser';

interface Scene {
  readonly owner: Context;
  readonly user: Context;
  readonly peer: Peer;
}

const ROUNDS = 3;
const times = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);

const jobs: Record<string, [usual: number[], run: (scene: Scene, n: number) => Promise<unknown>]> =
  {
    'MiB in a put': [
      [32],
      async ({ owner, user, peer }, n) =>
        (await peer.attach(owner.allocate(n << 20).export())).put(user.allocate(n << 20)),
    ],
    'pages in a put': [
      [100_000],
      async ({ owner, user, peer }, n) => {
        const from = new Uint32Array(n).map((_, i) => i);
        const remote = await peer.attach(owner.allocate(64 * n).export());
        await remote.putPages(user.allocate(64 * n), {
          pageBytes: 64,
          from,
          to: from.toReversed(),
        });
      },
    ],
    'regions, each attached': [
      [800],
      ({ owner, peer }, n) => Promise.all(times(n, () => peer.attach(owner.allocate(8).export()))),
    ],
    // The first 26 fit partly in memory that starting has freed, which hides their cost.
    peers: [
      [26, 100],
      ({ owner, user }, n) => Promise.all(times(n, () => user.connect(owner.address))),
    ],
  };

/** Gives the CPU time in milliseconds, closing included, and the growth of peak memory in MiB. */
async function measure(transports: string, job: string, n: number): Promise<number[]> {
  const [owner, user] = [await open({ transports }), await open({ transports })];
  const peer = await user.connect(owner.address);
  const before = process.resourceUsage();
  await jobs[job]![1]({ owner, user, peer }, n);
  await user.close();
  await owner.close();
  const after = process.resourceUsage();
  const cpu = after.userCPUTime + after.systemCPUTime - before.userCPUTime - before.systemCPUTime;
  return [cpu / 1000, (after.maxRSS - before.maxRSS) / 1024];
}

function compare(transports: string, job: string, usual: number): string {
  const inChild = (n: number): number[] => {
    const args = [process.argv[1]!, transports, job, String(n)];
    return JSON.parse(execFileSync(process.execPath, args).toString()) as number[];
  };
  const rounds = times(ROUNDS, () => [inChild(usual), inChild(10 * usual)]);
  const cells = [0, 1].map((quantity) => {
    const [small, large] = [0, 1].map((size) =>
      Math.min(...rounds.map((round) => round[size]![quantity]!)),
    );
    return `${small!.toFixed(0)} → ${large!.toFixed(0)} | ${(large! / small!).toFixed(1)}`;
  });
  return `| ${usual} → ${10 * usual} ${job} | ${transports} | ${cells.join(' | ')} |`;
}

const [chosen, name, size] = process.argv.slice(2);
if (chosen !== undefined) {
  console.log(JSON.stringify(await measure(chosen, name!, Number(size))));
} else {
  console.log(`| Job | Transport | CPU, ms | Ratio | Memory, MiB | Ratio |\n|${'-|'.repeat(6)}`);
  for (const [job, [sizes]] of Object.entries(jobs)) {
    for (const usual of sizes) {
      for (const transports of ['shm', 'tcp']) console.log(compare(transports, job, usual));
    }
  }
}
