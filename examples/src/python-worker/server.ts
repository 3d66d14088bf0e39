// Runs the gateway and tries it: many requests at once, a bad one, one that is given up, and a crash.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { open } from 'hawser';
import { failOn, spawnPython } from '../python.js';
import { askAll } from './clients.js';
import { createGateway } from './gateway.js';

const REQUESTS = 250;
/** Their bodies are twice what the pool holds. */
const CONNECTIONS = 32;

const context = await open();
const workers: ChildProcess[] = [];
const server = createGateway(context, () => {
  // The address holds a secret, so it stays off the command line.
  const worker = spawnPython('python-worker/worker.py', [], { SERVER_ADDRESS: context.address });
  worker.on('error', ({ message }) => failOn('worker.py', message));
  worker.on('exit', (status) => failOn('worker.py', status ?? 0));
  workers.push(worker);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

let wrong = await askAll(url, REQUESTS, CONNECTIONS);

const bad = await fetch(url, { method: 'POST', body: 'abc' });
console.log(`${bad.status} ${await bad.text()}`);

// This one takes the whole pool, and hangs up in the middle of its body.
const quitter = request(url, { method: 'POST', headers: { 'content-length': 1 << 20 } });
quitter.on('error', () => undefined).write('part');
await once(server, 'request');
quitter.destroy();

// Calls that are in flight at a crash get 503. Later ones wait for the next worker.
workers[0]!.kill('SIGKILL');
await once(workers[0]!, 'exit');
await askAll(url, 1, 1);
wrong += await askAll(url, REQUESTS, CONNECTIONS);

console.log(`${2 * REQUESTS} requests on ${workers.length} workers, ${wrong} wrong.`);
if (wrong > 0) process.exitCode = 1;
server.close().closeAllConnections();
await context.close();
