// Moves a file into another process's memory, whole and then as shuffled pages.
import { open, type Peer, type Region, type RemoteRegion } from 'hawser';
import { load, sizeOf } from './contents.js';
import { type Options, readOptions, USAGE, UsageError } from './options.js';
import { PAGE_BYTES, paddedSize, shuffledPages } from './pages.js';
import { inSteps } from './progress.js';
import { CLEAR, HASH } from './protocol.js';
import { type ReceiverProcess, startReceiver } from './receiver-process.js';

/** One call could move it all, but would have no progress to show. */
const STEP_BYTES = 256 << 20;

function putWhole(remote: RemoteRegion, source: Region, size: number): Promise<void> {
  return inSteps('Putting', size, STEP_BYTES, (offset, length) =>
    remote.put(source.subregion(offset, length), offset),
  );
}

function putPages(remote: RemoteRegion, source: Region, order: Uint32Array): Promise<void> {
  return inSteps('Putting pages', order.length, STEP_BYTES / PAGE_BYTES, (start, count) => {
    const pages = order.subarray(start, start + count);
    return remote.putPages(source, { pageBytes: PAGE_BYTES, from: pages, to: pages });
  });
}

/** The clock stops when the bytes are visible at the peer, which is what `flush` waits for. */
async function timed(peer: Peer, size: number, put: () => Promise<void>): Promise<string> {
  const start = performance.now();
  await put();
  await peer.flush();
  const ms = performance.now() - start;
  return `${(size / ms / 1e6).toFixed(2)} GB/s (${ms.toFixed(1)} ms)`;
}

async function ask(peer: Peer, tag: number): Promise<string> {
  await peer.send(new Uint8Array(0), { tag });
  return (await peer.receive({ tag })).data.toString();
}

const print = (label: string, text: string) => console.log(`${label.padEnd(12)}${text}`);

async function moveFile({ file, memory }: Options): Promise<void> {
  const size = await sizeOf(file);
  const context = await open();
  let receiver: ReceiverProcess | undefined;
  try {
    const source = context.allocate(paddedSize(size), { memory });
    const expected = await load(file, size, source);
    print('File', `${file}, ${size.toLocaleString('en')} bytes`);
    print('  SHA-256', expected);

    receiver = startReceiver(size, memory);
    const { address, key } = await receiver.invitation;
    const peer = await context.connect(address);
    const remote = await peer.attach(key);
    print('Transport', `${remote.transport}, from ${source.memory} to ${remote.memory} memory`);

    const first = await timed(peer, size, () => putWhole(remote, source, size));
    const cold = memory === 'host' ? 'the first touch of fresh memory' : 'first-use set-up';
    print('Whole', `${first}, including ${cold}`);
    const whole = await ask(peer, HASH);
    print('  SHA-256', whole);

    await ask(peer, CLEAR);
    const order = shuffledPages(size);
    const second = await timed(peer, size, () => putPages(remote, source, order));
    const warm = memory === 'host' ? 'into the same memory, cleared' : `including ${cold}`;
    print('Pages', `${second}, ${order.length} of ${PAGE_BYTES >> 10} KiB shuffled, ${warm}`);
    const paged = await ask(peer, HASH);
    print('  SHA-256', paged);

    if (whole !== expected || paged !== expected) throw new Error('The digests differ.');
    console.log("The receiver's digests match the file's.");
  } catch (error) {
    throw receiver?.complaint === undefined ? error : new Error(receiver.complaint);
  } finally {
    await context.close().finally(() => receiver?.stop());
  }
}

try {
  const options = readOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else await moveFile(options);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
