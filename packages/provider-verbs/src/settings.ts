import type { Settings, Values } from '@hawser/core/provider';
import { sharedSettings } from '@hawser/fabric';

export const settings = {
  devices: {
    type: 'list',
    default: [],
    help: "The RDMA devices to use, such as 'mlx5_0'. By default those with the fastest active ports.",
  },
  ...sharedSettings,
} as const satisfies Settings;

export type VerbsSettings = Values<typeof settings>;
