import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { type Span, SpanKind, SpanStatusCode, type Tracer } from '@opentelemetry/api';
import type { HawserError, Peer } from 'hawser';

interface Trace {
  readonly operation: string;
  readonly peer?: Peer;
  readonly byteLength?: number;
  readonly error?: HawserError;
}

/** Makes a span of each operation, under the caller's active span. Gives the function that stops it. */
export function traceOperations(tracer: Tracer): () => void {
  const spans = new WeakMap<Trace, Span>();

  const start = (message: unknown): void => {
    const trace = message as Trace;
    spans.set(trace, tracer.startSpan(`hawser.${trace.operation}`, { kind: SpanKind.CLIENT }));
  };

  // A receive learns its peer and size only as it ends.
  const end = (message: unknown): void => {
    const { peer, byteLength, error } = message as Trace;
    const span = spans.get(message as Trace);
    span?.setAttributes({
      'hawser.peer': peer?.name ?? peer?.id,
      'hawser.bytes': byteLength,
      'error.type': error?.code,
    });
    if (error) span?.setStatus({ code: SpanStatusCode.ERROR, message: error.message });
    span?.end();
  };

  subscribe('tracing:hawser:operation:start', start);
  subscribe('tracing:hawser:operation:asyncEnd', end);
  return () => {
    unsubscribe('tracing:hawser:operation:start', start);
    unsubscribe('tracing:hawser:operation:asyncEnd', end);
  };
}
