import type { ProviderDefinition } from '@hawser/core/provider';
import cudaIpc from '@hawser/provider-cuda-ipc';
import efa from '@hawser/provider-efa';
import neuron from '@hawser/provider-neuron';
import shm from '@hawser/provider-shm';
import tcp from '@hawser/provider-tcp';
import verbs from '@hawser/provider-verbs';

/** Where two transports cost the same, the later one in this list is chosen. */
export const builtIns: readonly ProviderDefinition[] = [shm, cudaIpc, neuron, tcp, efa, verbs];
