import type { DependencyContainer } from 'tsyringe';
import type { Iface } from './iface.js';
import type { Settings, Values } from './settings.js';

/** The version of the provider contract. Core refuses a provider that was written for another. */
export const CONTRACT_VERSION = 1;

/** A piece of hardware, or its software equivalent. */
export interface Device {
  /** What `hawser info` lists it as. */
  readonly name: string;
  /** A few words for people. */
  readonly description?: string;
}

/** What a provider registers under `tokens.provider` to offer a transport. */
export interface Provider {
  /**
   * Its data leaves the host in the clear, even where the control links run under TLS. In that case it
   * is used only if `transports` names it.
   */
  readonly bypassesTls?: boolean;
  /**
   * Lists devices without claiming them. Throws a `HawserError` that gives the reason and the remedy
   * where the provider is unavailable. It may load libraries: core calls it only for reports.
   */
  devices(): readonly Device[];
  /** Called once, as the context opens. It should load no device library, and may throw as above. */
  open(): Iface | Promise<Iface>;
}

/** What a provider package exports by default. */
export interface ProviderDefinition<S extends Settings = Settings> {
  /** The transport's name in `transports`, `settings` and reports: lower case, with hyphens. */
  readonly name: string;
  /** Other spellings that the configuration accepts. */
  readonly aliases?: readonly string[];
  /** The version of the contract that it was written for. */
  readonly contract: number;
  /** Its section of the configuration. */
  readonly settings: S;
  /**
   * Registers the provider's parts in one context's container. It runs even when `transports`
   * excludes the provider, since memory kinds and services are never filtered.
   */
  register(container: DependencyContainer, settings: Values<S>): void;
}

/**
 * Declares a provider. Write `contract` as a number, and not as `CONTRACT_VERSION`, which is that of
 * whichever Hawser loads the provider. Left out, it is 1, in this and every later version.
 */
export function defineProvider<const S extends Settings = Record<string, never>>(
  definition: Pick<ProviderDefinition<S>, 'name' | 'aliases' | 'register'> & {
    readonly contract?: number;
    readonly settings?: S;
  },
): ProviderDefinition<S> {
  return { contract: 1, settings: {} as S, ...definition };
}
