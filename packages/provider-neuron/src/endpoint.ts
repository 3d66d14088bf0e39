import { createHmac } from 'node:crypto';
import {
  type Allocation,
  type Endpoint,
  HawserError,
  type Outcome,
  type Parcel,
  type PeerLink,
  type Plan,
  type RemoteKey,
} from '@hawser/core/provider';
import { neuronAddon } from '@hawser/native';
import { copy } from './copy.js';
import type { NeuronKey } from './memory-domain.js';

function elsewhere(): HawserError {
  return new HawserError(
    'HAWSER_UNSUPPORTED',
    'The peer is in another process, and the Neuron runtime shares no memory between processes.',
  );
}

/**
 * Proves that an endpoint is in this process. The two sides' proofs differ, so a peer cannot echo
 * ours.
 */
function proof({ secret }: PeerLink, dialled: boolean): string {
  return createHmac('sha256', neuronAddon().neuronProcessSecret())
    .update(secret)
    .update(String(dialled))
    .digest('hex');
}

/** Connects to another context of this process, on any thread. */
export class NeuronEndpoint implements Endpoint {
  readonly address: Parcel;

  constructor(private readonly link: PeerLink) {
    this.address = { details: proof(link, link.dialled) };
  }

  connect({ details }: Parcel): void {
    if (details !== proof(this.link, !this.link.dialled)) throw elsewhere();
  }

  put(target: RemoteKey, source: Allocation, plan: Plan): Outcome {
    return copy((target as NeuronKey).allocation, source, plan);
  }

  get(target: Allocation, source: RemoteKey, plan: Plan): Outcome {
    return copy(target, (source as NeuronKey).allocation, plan);
  }

  close(): void {
    // Copies that have started end by themselves.
  }
}
