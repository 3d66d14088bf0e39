import type { Settings, Values } from '@hawser/core/provider';
import { sharedSettings } from '@hawser/fabric';

const threshold = (variable: string, help: string) =>
  ({ type: 'size', default: undefined, min: 0, otherVariables: [variable], help }) as const;

export const settings = {
  fabricProvider: {
    type: 'string',
    default: 'efa',
    help: "The libfabric provider. Another, such as 'tcp;ofi_rxm', stands in for EFA on a host without it, and opens that provider's ports.",
  },
  fabric: {
    type: 'choice',
    choices: ['auto', 'efa', 'efa-direct'],
    default: 'auto',
    help: "Which of EFA's two fabrics to use. 'auto' takes efa-direct where it is offered. Peers must agree.",
  },
  devices: {
    type: 'list',
    default: [],
    help: "The NICs to use, as 'hawser info' names them. By default all of them, or a stand-in's first.",
  },
  p2p: {
    type: 'choice',
    choices: ['required', 'preferred', 'enabled', 'disabled'],
    default: undefined,
    help: "Whether NICs reach device memory directly. A choice that cannot be met fails that kind's first allocation. Unset, they do where they can.",
  },
  runtSize: threshold(
    'FI_EFA_RUNT_SIZE',
    'How many bytes of read messages may go to one peer ahead of the read. Each memory kind has its own default.',
  ),
  maxMediumSize: threshold(
    'FI_EFA_INTER_MAX_MEDIUM_MESSAGE_SIZE',
    'The largest message that goes without a handshake. It applies to host and staged memory.',
  ),
  minReadSize: threshold(
    'FI_EFA_INTER_MIN_READ_MESSAGE_SIZE',
    "The smallest message that the receiver reads from the sender's region. Each memory kind has its own default.",
  ),
  minReadWriteSize: threshold(
    'FI_EFA_INTER_MIN_READ_WRITE_SIZE',
    'The smallest put that libfabric turns into a read by the target, on NICs that cannot write.',
  ),
  cudaDmaBuf: {
    type: 'boolean',
    default: true,
    otherVariables: ['FI_HMEM_CUDA_USE_DMABUF'],
    help: 'Whether CUDA memory is first offered to a NIC as a dma-buf. Otherwise libfabric is given its address.',
  },
  ...sharedSettings,
} as const satisfies Settings;

export type EfaSettings = Values<typeof settings>;

export function isStandIn({ fabricProvider }: EfaSettings): boolean {
  return fabricProvider !== 'efa';
}
