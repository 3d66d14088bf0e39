// One of two processes that the system keeps apart in some way.
import { expectBytes, pattern } from './pattern.js';

const { open } = await import('../../dist/index.js');
const SIZE = 1 << 20;
const warnings = [];
let context, regions;

process.removeAllListeners('warning').on('warning', ({ message }) => warnings.push(message));

/** `open` loads the addon, so it runs once first: that user may have no right to read the tree. */
export async function become(user) {
  if (user === undefined) return;
  await (await open()).close();
  process.setgid(user);
  process.setuid(user);
}

export async function own() {
  context = await open();
  regions = [context.allocate(SIZE), context.register(new Uint8Array(SIZE))];
  void context.accept().then(async (peer) => {
    await peer.receive();
    for (const region of regions) await peer.send(region);
  });
  return { address: context.address, keys: regions.map((region) => region.export()) };
}

/** Puts into both regions, and has them sent back. */
export async function use({ address, keys, strict }) {
  context = await open({ strict });
  const peer = await context.connect(address);
  for (const [i, key] of keys.entries()) {
    const remote = await peer.attach(key).catch((error) => error);
    if (remote instanceof Error) return { refused: i, message: remote.message };
    await remote.put(pattern(i, SIZE));
  }
  await peer.flush();
  await peer.send(new Uint8Array(0));
  for (const i of keys.keys())
    expectBytes((await peer.receive()).data, pattern(i, SIZE), 'an echo');
  const { direct, emulated } = context.stats().transports.shm.protocols;
  return { direct, emulated, warnings };
}
