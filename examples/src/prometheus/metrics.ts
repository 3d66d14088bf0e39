import type { Context, TransportStats } from 'hawser';
import { Counter, Gauge, type Registry } from 'prom-client';

/** Adds a context's `stats()` to a registry. They are read at each scrape, not at each operation. */
export function registerMetrics(context: Context, registry: Registry): void {
  const gauge = (name: 'peers' | 'regions', help: string) =>
    new Gauge({
      name: `hawser_${name}`,
      help,
      registers: [registry],
      collect() {
        this.set(context.stats()[name]);
      },
    });

  const counter = (name: keyof TransportStats, help: string, label?: string) =>
    new Counter({
      name: `hawser_${name}_total`,
      help,
      labelNames: label === undefined ? ['transport'] : ['transport', label],
      registers: [registry],
      collect() {
        // Hawser keeps the totals, and a Counter has no `set`.
        this.reset();
        for (const [transport, stats] of Object.entries(context.stats().transports)) {
          const totals: number | Readonly<Record<string, number>> = stats[name];
          if (typeof totals === 'number') this.labels(transport).inc(totals);
          else for (const [key, n] of Object.entries(totals)) this.labels(transport, key).inc(n);
        }
      },
    });

  gauge('peers', 'Peers that are connected.');
  gauge('regions', 'Regions that have not been freed.');
  counter('operations', 'Operations that succeeded.', 'operation');
  counter('bytes', 'Bytes moved by operations that succeeded.', 'operation');
  counter('protocols', 'Operations started here, by protocol.', 'protocol');
  counter('served', "Peers' requests that were served here.", 'operation');
  counter('cache', "Lookups of peers' regions for long messages.", 'outcome');
  counter('errors', 'Operations that failed.');
}
