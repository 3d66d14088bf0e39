import { openContext } from '@hawser/core';
import tcp from '@hawser/provider-tcp';

export const open = (options) => openContext([tcp], options);
