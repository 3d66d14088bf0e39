import test from 'ava';
import { runExample } from './run-example.js';

test("the SDK gets a span for each operation, under the caller's own", async (t) => {
  const { status, stdout, stderr } = await runExample('opentelemetry/main.js');
  t.is(status, 0, stderr);
  const spans = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { id: parent } = spans.pop();
  t.deepEqual(
    spans.map(({ name, parent, attributes }) => [name, parent, attributes]),
    [
      ['hawser.put', parent, { 'hawser.peer': 'cache', 'hawser.bytes': 4096 }],
      ['hawser.get', parent, { 'hawser.peer': 'cache', 'hawser.bytes': 64 }],
      ['hawser.receive', parent, { 'hawser.peer': 'cache', 'error.type': 'HAWSER_TIMEOUT' }],
    ],
  );
});
