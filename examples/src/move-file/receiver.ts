// Owns the memory that the file lands in, and hashes or clears it when asked.
import { open } from 'hawser';
import { clear, digest } from './contents.js';
import { paddedSize } from './pages.js';
import { CLEAR, HASH, type Invitation } from './protocol.js';

const size = Number(process.argv[2]);
const memory = process.argv[3];
const tell = (invitation: Invitation) => process.send?.(invitation);

// However the sender ends, this process goes with it.
process.on('disconnect', () => process.exit());

try {
  const context = await open();
  const region = context.allocate(paddedSize(size), { memory });
  tell({ address: context.address, key: region.export() });

  const peer = await context.accept();
  for (;;) {
    const { tag } = await peer.receive();
    if (tag === CLEAR) await clear(region);
    await peer.send(Buffer.from(tag === HASH ? await digest(region, size) : ''), { tag });
  }
} catch (error) {
  if (process.connected) process.send?.({ error: (error as Error).message }, () => process.exit(1));
}
