import type { Settings, Values } from '@hawser/core/provider';

export const settings = {
  divideCores: {
    type: 'choice',
    choices: ['auto', 'always', 'never'],
    default: 'auto',
    help: "Whether the ranks on one host each claim a share of the visible cores. 'auto' divides unless NEURON_RT_VISIBLE_CORES or NEURON_RT_NUM_CORES is set.",
  },
  localRank: {
    type: 'integer',
    default: undefined,
    min: 0,
    otherVariables: ['LOCAL_RANK', 'MPI_LOCALRANKID', 'OMPI_COMM_WORLD_LOCAL_RANK'],
    help: 'Which of the ranks on this host this process is, counting from 0.',
  },
  localRanks: {
    type: 'integer',
    default: undefined,
    min: 1,
    otherVariables: ['LOCAL_WORLD_SIZE', 'MPI_LOCALNRANKS', 'OMPI_COMM_WORLD_LOCAL_SIZE'],
    help: 'How many ranks this host has.',
  },
} as const satisfies Settings;

export type NeuronSettings = Values<typeof settings>;
