import type { Iface } from '@hawser/core/provider';
import { NeuronEndpoint } from './endpoint.js';
import { neuronDomain } from './memory-domain.js';

/** It carries no packets, and loads nothing until Neuron memory is allocated. */
export const neuronIface: Iface = {
  capabilities: { transfers: { local: ['neuron'], pages: true } },
  /** Unmeasured. It is set to beat a NIC, which would take the same bytes across the bus twice. */
  cost: { latency: 8, bandwidth: 50_000 },
  domain: neuronDomain,
  thresholds: () => ({ minRead: 32 << 10 }),
  createEndpoint: (link) => new NeuronEndpoint(link),
};
