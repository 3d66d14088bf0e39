// Counts the words in files. PEs take files from a shared counter, then each word's counts go to the
// PE that owns it. Run it as: hawser run -n 4 main.js <files or folders>
import { deserialize, serialize } from 'node:v8';
import { init } from 'hawser/shmem';
import { add, countFile, type Counts, listFiles, ownerOf } from './words.js';

const SHOWN = 10;

const paths = process.argv.slice(2);
const files = await listFiles(paths).catch((error: unknown) => (error as Error).message);
if (paths.length === 0 || typeof files === 'string') {
  console.error(paths.length > 0 ? files : 'Usage: hawser run -n <PEs> main.js <files or folders>');
  process.exit(2);
}

const pe = await init();

async function countShare(all: readonly string[]): Promise<Counts> {
  const taken = await pe.allocate(Int32Array, 1);
  const counts: Counts = new Map();
  for (let file; (file = all[await pe.fetchAdd(taken, 0, 1, 0)]) !== undefined;) {
    await countFile(file, counts);
  }
  return counts;
}

/** Gives the totals of the words that this PE owns. */
async function shuffle(counts: Counts): Promise<Counts> {
  const parcels = Array.from({ length: pe.size }, (): Counts => new Map());
  for (const [word, count] of counts) parcels[ownerOf(word, pe.size)]!.set(word, count);
  // A long message's send waits for its receive, so all are started before any is awaited.
  const sends = parcels.map((parcel, rank) => pe.send(serialize(parcel), rank));
  const totals: Counts = new Map();
  for (let rank = 0; rank < pe.size; rank++) {
    const { data } = await pe.receive(rank);
    for (const [word, count] of deserialize(data) as Counts) add(totals, word, count);
  }
  await Promise.all(sends);
  return totals;
}

/** Gives every PE the totals of all. */
async function gather(totals: Counts): Promise<Counts> {
  const text = Buffer.from([...totals].map(([word, count]) => `${word} ${count}\n`).join(''));
  const length = await pe.allocate(Float64Array, 1);
  await pe.reduce(length, Float64Array.of(text.length), 'sum');
  const joined = await pe.allocate(Uint8Array, length[0]!);
  await pe.collect(joined, text);
  const lines = new TextDecoder().decode(joined).matchAll(/(\S+) (\d+)/g);
  return new Map([...lines].map(([, word, count]) => [word!, Number(count)]));
}

const totals = await gather(await shuffle(await countShare(files)));
const { rank, size } = pe;
await pe.finalize();

if (rank === 0) {
  const ranking = [...totals].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
  const sum = ranking.reduce((so, [, count]) => so + count, 0);
  console.log(`${sum} words, ${totals.size} different, in ${files.length} files on ${size} PEs.`);
  for (const [word, count] of ranking.slice(0, SHOWN)) console.log(String(count).padStart(9), word);

  const alone: Counts = new Map();
  for (const file of files) await countFile(file, alone);
  const right = alone.size === totals.size && ranking.every(([word, n]) => alone.get(word) === n);
  console.log(right ? 'One process counts the same.' : 'WRONG: one process counts otherwise.');
  process.exitCode = right ? 0 : 1;
}
