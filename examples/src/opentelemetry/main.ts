// Makes OpenTelemetry spans of a few operations, and prints each as a line of JSON.
import { context as activeContext } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { open } from 'hawser';
import { traceOperations } from './spans.js';

// A service would give its OTLP exporter here.
const exporter = new InMemorySpanExporter();
const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
activeContext.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
const tracer = provider.getTracer('hawser');
const stop = traceOperations(tracer);

const [context, owner] = await Promise.all([open(), open()]);
const peer = await context.connect(owner.address, { name: 'cache' });
const remote = await peer.attach(owner.allocate(4096).export());

await tracer.startActiveSpan('request', async (span) => {
  await remote.put(Buffer.alloc(4096, 1));
  await remote.get(Buffer.alloc(64));
  // Nothing comes, so this span shows a failure.
  await peer.receive({ timeout: 1 }).catch(() => undefined);
  span.end();
});

stop();
await provider.forceFlush();
for (const span of exporter.getFinishedSpans()) {
  const { name, attributes, parentSpanContext: parent } = span;
  console.log(
    JSON.stringify({ name, id: span.spanContext().spanId, parent: parent?.spanId, attributes }),
  );
}
await Promise.all([context.close(), owner.close(), provider.shutdown()]);
