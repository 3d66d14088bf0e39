import type { InjectionToken } from 'tsyringe';
import type { Provider } from './define.js';
import type { Fallbacks } from './fallbacks.js';
import type { MemoryKind } from './memory-kind.js';
import type { Network, Platform } from './platform.js';
import type { Progress } from './progress.js';

// Registered symbols, so that two copies of this package agree on them.
const token = <T>(name: string): InjectionToken<T> => Symbol.for(`hawser.${name}`);

/** What a context's container holds. Core resolves each registration once. */
export const tokens = {
  /** From a provider: its transport, at most one. */
  provider: token<Provider>('provider'),
  /** From a provider: any number. The last one registered under a name wins. */
  memoryKind: token<MemoryKind>('memoryKind'),
  /** From a provider: system services that plain JavaScript lacks. */
  platform: token<Platform>('platform'),
  /** From a provider: control links between hosts. */
  network: token<Network>('network'),
  /** From core. */
  progress: token<Progress>('progress'),
  /** From core. */
  fallbacks: token<Fallbacks>('fallbacks'),
} as const;
