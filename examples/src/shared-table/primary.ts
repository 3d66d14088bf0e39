// HTTP workers share one read-only table through map(), and it is replaced while they serve.
import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { open, type Region } from 'hawser';
import { Clients } from './clients.js';
import { residency } from './residency.js';
import { type Adopted, type Edition, entry } from './table.js';

const WORKERS = 3;
const VERSIONS = 4;
const TABLE_BYTES = 128 << 20;
const ENTRIES = TABLE_BYTES / Uint32Array.BYTES_PER_ELEMENT;
const ENTRIES_PER_TURN = 1 << 18;

const mib = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

async function build(version: number): Promise<Region> {
  const region = context.allocate(TABLE_BYTES);
  const entries = region.view(Uint32Array);
  for (let start = 0; start < ENTRIES; start += ENTRIES_PER_TURN) {
    for (let i = start; i < start + ENTRIES_PER_TURN; i++) entries[i] = entry(version, i);
    await setImmediate();
  }
  return region;
}

function publish(version: number, table: Region): Promise<(Adopted & { pid: number })[]> {
  const key = table.export({ access: 'read' });
  return Promise.all(
    workers.map(async (worker) => {
      worker.send({ version, address: context.address, key } satisfies Edition);
      const [adopted] = (await once(worker, 'message')) as [Adopted];
      return { ...adopted, pid: worker.process.pid! };
    }),
  );
}

async function startWorker(): Promise<Worker> {
  const worker = cluster.fork().on('exit', (status) => {
    if (worker.exitedAfterDisconnect) return;
    console.error(`A worker ended early, with status ${status}.`);
    process.exit(1);
  });
  await once(worker, 'listening');
  return worker;
}

cluster.setupPrimary({ exec: fileURLToPath(new URL('worker.js', import.meta.url)) });
const context = await open();
const workers = await Promise.all(Array.from({ length: WORKERS }, startWorker));

let table = await build(1);
let holders = await publish(1, table);
const clients = new Clients(holders[0]!.port, ENTRIES, 4 * WORKERS);

for (let version = 2; version <= VERSIONS; version++) {
  // A table is never changed in place: the new one is complete before any worker sees it.
  const old = table;
  table = await build(version);
  holders = await publish(version, table);
  clients.oldestAllowed = version;
  await old.free();
  while (clients.wrong === 0 && !holders.every(({ pid }) => clients.hasHeard(pid, version))) {
    await setTimeout(10);
  }
  console.log(`Version ${version} is live, after ${clients.replies} replies.`);
}
await clients.stop();

let inMemory = 0;
for (const { pid, mappedAt } of [{ pid: process.pid, mappedAt: table.address }, ...holders]) {
  const { rss, pss } = await residency(pid, BigInt(mappedAt), TABLE_BYTES);
  const role = pid === process.pid ? 'Primary' : 'Worker ';
  console.log(`${role} ${pid}: Rss ${mib(rss)}, Pss ${mib(pss)}`);
  inMemory += pss;
}
const copies = inMemory / TABLE_BYTES;
console.log(`A table of ${mib(TABLE_BYTES)} takes ${mib(inMemory)}: ${copies.toFixed(2)} copies.`);
console.log(`${clients.replies} replies, ${clients.wrong} wrong.`);
if (clients.wrong > 0 || Math.abs(copies - 1) > 0.05) process.exitCode = 1;

// A worker's last peer goes with this context, so nothing is left to keep it alive.
await context.close();
cluster.disconnect();
