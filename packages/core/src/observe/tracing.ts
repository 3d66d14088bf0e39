import { channel } from 'node:diagnostics_channel';
import { performance } from 'node:perf_hooks';

/** What the five events of one operation share. */
export interface Trace {
  readonly operation: 'put' | 'get' | 'atomic' | 'send' | 'receive' | 'flush';
  peer?: object;
  byteLength?: number;
  tag?: number;
  duration?: number;
  error?: unknown;
}

// The parts of tracingChannel('hawser:operation'). Its own tracePromise would make a dropped put's
// failure an unhandled rejection, and would publish a message's bytes as the result.
const [start, end, asyncStart, asyncEnd, failure] = [
  'start',
  'end',
  'asyncStart',
  'asyncEnd',
  'error',
].map((event) => channel(`tracing:hawser:operation:${event}`)) as [Part, Part, Part, Part, Part];

type Part = ReturnType<typeof channel>;

/** The next call is the one that `traced` makes. */
let entering = false;

/** Whether a public call should hand itself to `traced`. Optimised code takes it as a constant. */
export function isTraced(): boolean {
  return (start.hasSubscribers || asyncEnd.hasSubscribers || failure.hasSubscribers) && !enter();
}

function enter(): boolean {
  const entered = entering;
  entering = false;
  return entered;
}

/** The size of a caller's source or target, which has not been checked yet. */
export function sizeOf(data: unknown): number | undefined {
  if (typeof data === 'string') return Buffer.byteLength(data);
  try {
    const pieces = [data].flat() as { byteLength: number }[];
    return pieces.reduce((sum, { byteLength }) => sum + byteLength, 0) || 0;
  } catch {
    return undefined;
  }
}

/**
 * Publishes the events around `call`, which repeats the public call. Make that closure in a method of its
 * own: in the public one, it would cost an allocation even while nobody listens.
 */
export function traced<T>(trace: Trace, call: () => Promise<T>): Promise<T> {
  const began = performance.now();
  const result = start.runStores(trace, () => {
    entering = true;
    try {
      return call();
    } finally {
      entering = false;
      end.publish(trace);
    }
  });
  const finish = (): void => {
    trace.duration = performance.now() - began;
    if ('error' in trace) failure.publish(trace);
    asyncStart.publish(trace);
    asyncEnd.publish(trace);
  };
  const followed = result.then(
    (value) => {
      if (trace.operation === 'receive') {
        const { peer, tag, byteLength } = value as Trace;
        Object.assign(trace, { peer, tag, byteLength });
      }
      finish();
      return value;
    },
    (error: unknown) => {
      trace.error = error;
      finish();
      throw error;
    },
  );
  // These may be dropped, since `flush` reports their failure.
  if (trace.operation === 'put' || trace.operation === 'send') followed.catch(() => undefined);
  return followed;
}
