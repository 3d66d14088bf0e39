import test from 'ava';
import { open } from 'hawser';
import { Registry } from 'prom-client';
import { registerMetrics } from '../dist/prometheus/metrics.js';
import { runExample } from './run-example.js';

test('a scrape over HTTP shows the puts that were made', async (t) => {
  const { status, stdout, stderr } = await runExample('prometheus/main.js');
  t.is(status, 0, stderr);
  t.regex(stdout, /^hawser_peers 1$/m);
  t.regex(stdout, /^hawser_operations_total\{transport="shm",operation="put"\} 100$/m);
});

test('scraping twice does not count twice', async (t) => {
  const [context, other] = await Promise.all([open(), open()]);
  t.teardown(() => Promise.all([context.close(), other.close()]));
  const registry = new Registry();
  registerMetrics(context, registry);
  await (await context.connect(other.address)).send(Buffer.alloc(37));
  await registry.metrics();
  t.regex(await registry.metrics(), /^hawser_bytes_total\{transport="shm",operation="send"\} 37$/m);
});
