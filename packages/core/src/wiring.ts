import type { DependencyContainer, InjectionToken } from 'tsyringe';
import { rootContainer } from './commonjs.js';
import type { Configuration, ConfiguredProvider } from './config/configuration.js';
import { toHawserError } from './errors.js';
import type { Downgrades } from './observe/downgrades.js';
import type { Provider } from './provider/define.js';
import type { MemoryKind } from './provider/memory-kind.js';
import type { Network, Platform } from './provider/platform.js';
import type { Progress } from './provider/progress.js';
import { tokens } from './provider/tokens.js';

interface Part {
  readonly configured: ConfiguredProvider;
  readonly container: DependencyContainer;
}

/**
 * One context's container. Each provider registers in a child container, so that core knows whose
 * each part is. Services that any provider supplies are then copied to the parent, for all to
 * resolve.
 */
export class Wiring {
  private readonly container = rootContainer.createChildContainer();
  readonly parts: readonly Part[];
  readonly platform: Platform | undefined = undefined;
  readonly network: Network | undefined = undefined;

  constructor({ providers }: Configuration) {
    this.parts = providers.map((configured) => {
      const container = this.container.createChildContainer();
      blame(configured, () => configured.definition.register(container, configured.settings));
      return { configured, container };
    });
    this.platform = this.lift(tokens.platform);
    this.network = this.lift(tokens.network);
  }

  supply(progress: Progress, downgrades: Downgrades): void {
    this.container.register(tokens.progress, { useValue: progress });
    for (const { configured, container } of this.parts) {
      const useValue = downgrades.fallbacksOf(configured.definition.name);
      container.register(tokens.fallbacks, { useValue });
    }
  }

  memoryKinds({ configured, container }: Part): MemoryKind[] {
    if (!container.isRegistered(tokens.memoryKind)) return [];
    return blame(configured, () => container.resolveAll(tokens.memoryKind));
  }

  provider({ configured, container }: Part): Provider | undefined {
    if (!container.isRegistered(tokens.provider)) return undefined;
    return blame(configured, () => container.resolve(tokens.provider));
  }

  /** The last provider to offer a service supplies it. */
  private lift<T>(token: InjectionToken<T>): T | undefined {
    const part = this.parts.findLast(({ container }) => container.isRegistered(token));
    if (part === undefined) return undefined;
    const service = blame(part.configured, () => part.container.resolve(token));
    this.container.register(token, { useValue: service });
    return service;
  }
}

function blame<T>({ definition }: ConfiguredProvider, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw toHawserError(error, 'HAWSER_CONFIG', `set up the provider ${definition.name}`);
  }
}
