import { coreSettings } from './core-settings.js';
import { shmemSettings } from './shmem-settings.js';

/** The sections of `settings` that belong to no provider. */
export const ownSections = [
  { name: 'core', settings: coreSettings },
  { name: 'shmem', settings: shmemSettings },
] as const;
