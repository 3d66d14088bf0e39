import type { ProviderDefinition } from '@hawser/core/provider';
import cudaIpc from '@hawser/provider-cuda-ipc';
import shm from '@hawser/provider-shm';
import tcp from '@hawser/provider-tcp';

export const builtIns: readonly ProviderDefinition[] = [shm, cudaIpc, tcp];
