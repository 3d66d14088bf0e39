// Serves a context's counters as Prometheus metrics, makes some traffic, and prints one scrape.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { open } from 'hawser';
import { Registry } from 'prom-client';
import { registerMetrics } from './metrics.js';

const context = await open();
const registry = new Registry();
registerMetrics(context, registry);

const server = createServer((_request, response) => {
  registry.metrics().then(
    (text) => response.setHeader('content-type', registry.contentType).end(text),
    () => response.writeHead(500).end(),
  );
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const owner = await open();
const peer = await context.connect(owner.address);
const remote = await peer.attach(owner.allocate(4096).export());
for (let i = 0; i < 100; i++) await remote.put(Buffer.alloc(4096, i));
await peer.flush();

const { port } = server.address() as AddressInfo;
const scrape = await fetch(`http://127.0.0.1:${port}/metrics`);
process.stdout.write(await scrape.text());

server.close();
await Promise.all([context.close(), owner.close()]);
