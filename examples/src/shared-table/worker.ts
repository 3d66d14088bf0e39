// Answers HTTP requests straight from the primary's memory.
import { on, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { open, type Peer, type Region } from 'hawser';
import type { Adopted, Edition, Reply } from './table.js';

const ENTRIES_PER_PAGE = 1024;

// Listening starts before anything is awaited, so that no edition is missed.
const editions = on(process, 'message') as AsyncIterable<[Edition]>;
const context = await open();
let primary: Peer | undefined;
let current: { version: number; region: Region; entries: Uint32Array } | undefined;

// The handler never awaits, so it sees one edition from start to end.
const server = createServer((request, response) => {
  const value = current?.entries[Number(request.url?.slice(1))];
  if (current === undefined || value === undefined) {
    response.writeHead(404).end();
    return;
  }
  const reply: Reply = { pid: process.pid, version: current.version, value };
  response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
});
await once(server.listen(0, '127.0.0.1'), 'listening');

for await (const [{ version, address, key }] of editions) {
  primary ??= await context.connect(address);
  const remote = await primary.attach(key);
  const region = await remote.map();
  await remote.detach();
  const entries = region.view(Uint32Array);
  // Reading each page now spares the requests its fault, and makes it count in smaps.
  for (let i = 0; i < entries.length; i += ENTRIES_PER_PAGE) Atomics.load(entries, i);

  const old = current;
  current = { version, region, entries };
  await old?.region.free();

  const { port } = server.address() as AddressInfo;
  process.send?.({ port, mappedAt: String(region.address) } satisfies Adopted);
}
