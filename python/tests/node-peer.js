// The Node end of the Python tests. Each line of input is the body of an async function, as JSON, and
// is answered by a line with its value or its error. Variables that it assigns stay for later lines.
import { createHash } from 'node:crypto';
import { createInterface } from 'node:readline';
import { calls, tensor } from '../../packages/hawser/dist/calls.js';
import { open } from '../../packages/hawser/dist/index.js';

const warnings = [];
process.removeAllListeners('warning').on('warning', ({ message }) => warnings.push(message));

Object.assign(globalThis, {
  open,
  calls,
  tensor,
  warnings,
  context: await open(JSON.parse(process.argv[2])),
  digest: (bytes) => createHash('sha256').update(bytes).digest('hex'),
  pattern: (length) => Buffer.alloc(length, Buffer.from([...Array(251).keys()])),
  codeOf: (promise) =>
    promise.then(
      () => 'resolved',
      ({ code }) => code,
    ),
});

const AsyncFunction = (async () => {}).constructor;
for await (const line of createInterface({ input: process.stdin })) {
  try {
    console.log(JSON.stringify({ value: await AsyncFunction(JSON.parse(line))() }));
  } catch (error) {
    console.log(JSON.stringify({ error: `${error.code} ${error.stack}` }));
  }
}
process.exit();
