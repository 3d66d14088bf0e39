// An HTTP server hands batches of requests to a Python worker in shared memory, and answers straight
// from the worker's results.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { open } from 'hawser';
import { runPython } from '../python.js';
import { Batcher, ROW_BYTES } from './batcher.js';
import { askAll } from './clients.js';

const REQUESTS = 500;
const CONNECTIONS = 32;

async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.headers['content-length'] !== String(ROW_BYTES)) {
    response.writeHead(400).end(`Post ${ROW_BYTES} bytes of 32-bit floats.`);
    return;
  }
  batcher.add({
    row: await buffer(request),
    // A client that has gone away spoils nobody else's answer.
    reply: (result) => finished(response.end(result)).catch(() => undefined),
    fail: (error) => response.writeHead(503).end(String(error)),
  });
}

const context = await open();
// The address holds a secret, so it stays off the command line.
const worker = runPython('python-worker/worker.py', [], { SERVER_ADDRESS: context.address });
const batcher = await Batcher.start(context, await context.accept());

const server = createServer((request, response) => {
  handle(request, response).catch(() => response.destroy());
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address() as AddressInfo;

const wrong = await askAll(`http://127.0.0.1:${port}/`, REQUESTS, CONNECTIONS);
console.log(`${REQUESTS} requests in ${batcher.batches} batches, ${wrong} wrong.`);
if (wrong > 0) process.exitCode = 1;

server.close().closeAllConnections();
await context.close();
await worker;
