// Node serves a Python process's memory onwards, by any transport that Node has. Python runs no code for
// those transfers. The remote peer is played by a second context, which has only TCP.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { open } from 'hawser';
import { runPython } from '../python.js';

const folder = await mkdtemp(join(tmpdir(), 'hawser-python-'));
const path = join(folder, 'owner.sock');
const python = runPython('python-memory/owner.py', [path]);

// Beside Python.
const server = await open();
const owner = await server.connect({ path }, { wait: true });
const mapping = await (await owner.attach({ name: 'squares' })).map();
server.publish('squares', mapping, { access: 'read-write' });
const { address } = await server.listen({ host: '127.0.0.1', port: 0 });

// On another host.
const reader = await open({ transports: 'tcp' });
const remote = await (await reader.connect(address)).attach({ name: 'squares' });
const squares = new Uint32Array(remote.byteLength / 4 - 1);
await remote.get(squares, 4);
await remote.swap(0, squares.filter((square, n) => square === n * n).length);
console.log(`The remote peer read ${squares.byteLength} bytes by ${remote.transport}.`);

await reader.close();
await server.close();
await python;
await rm(folder, { recursive: true });
