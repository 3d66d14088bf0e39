// These run on the fake, and on soft-RoCE.

/** Gives how a write by the bare key ends, before its revocation and after it. */
async function writeAfterRevoking(stage) {
  const link = await stage.pair();
  const region = link.far.allocate(8);
  const key = region.export();
  const { scratch, write, read } = await stage.rawAccess(stage, link, key);
  scratch.bytes.fill(1);
  const before = [await write(), await read()];
  await region.revoke(key);
  const registered = () => link.far.stats().transports.verbs.counters.registeredBytes;
  while (registered() > 0) await stage.sleep(1);
  scratch.bytes.fill(2);
  return { before, refused: (await write()) !== 'ok', bytes: [...new Set(region.bytes)] };
}

/** Gives how a read and a write end, by a bare key that is only for reading. */
async function writeWithReadKey(stage) {
  const link = await stage.pair();
  const region = link.far.allocate(8);
  const { scratch, write, read } = await stage.rawAccess(
    stage,
    link,
    region.export({ access: 'read' }),
  );
  const reading = await read();
  scratch.bytes.fill(2);
  return { reading, refused: (await write()) !== 'ok', bytes: [...new Set(region.bytes)] };
}

/** Starts libfabric with its registration cache on, as another library of the process might. */
export async function afterAnotherUser({ pair, outcome, hawser }) {
  const { fabricAddon } = await import(new URL('../../native/dist/index.js', hawser).href);
  Object.assign(process.env, {
    IPATH_NO_BACKTRACE: '1',
    FI_UNIVERSE_SIZE: '8',
    FI_OFI_RXM_MSG_RX_SIZE: '128',
    FI_OFI_RXM_TX_SIZE: '1024',
    FI_OFI_RXM_USE_SRX: '1',
  });
  fabricAddon().fabricOffers('verbs;ofi_rxm');
  return outcome(() => pair({ strict: true }));
}

export const CACHE_IS_ON = /registration cache on, so a revoked key would go on working/;

export const refusals = [
  [
    'a revoked key no longer works at the NIC',
    writeAfterRevoking,
    { before: ['ok', 'ok'], refused: true, bytes: [1] },
  ],
  [
    'the NIC refuses a write with a read-only key',
    writeWithReadKey,
    { reading: 'ok', refused: true, bytes: [0] },
  ],
];
