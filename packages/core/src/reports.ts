import type { OpenOptions } from './config/configuration.js';
import { Given } from './config/given.js';
import { loadConfiguration } from './config/load.js';
import { importProvider } from './config/providers.js';
import { type ConfigurationReport, describeResolution } from './config/report.js';
import { resolveConfiguration } from './config/resolve.js';
import { messageOf } from './errors.js';
import { resolveThresholds } from './selection/message-protocol.js';
import type { Device, Provider, ProviderDefinition } from './provider/define.js';
import type { Capabilities, Cost, Thresholds } from './provider/iface.js';
import { Services } from './services.js';
import { exclusionOf, openIface } from './transports.js';

export {
  type ConfigurationReport,
  configurationSchema,
  type SettingReport,
} from './config/report.js';

/** What `open` would use, and where each value comes from. It rejects what the providers would. */
export async function describeConfiguration(
  options: OpenOptions | undefined,
  builtIns: readonly ProviderDefinition[],
): Promise<ConfigurationReport> {
  const resolution = await resolveConfiguration(options, builtIns);
  const services = new Services(resolution.configuration);
  try {
    const { wiring } = services;
    const kinds = wiring.parts.flatMap((part) => wiring.memoryKinds(part)).map(({ name }) => name);
    return describeResolution(resolution, [...new Set(['host', ...kinds])]);
  } finally {
    services.close();
  }
}

/** One provider, as `hawser info` shows it. */
export interface ProviderReport {
  readonly name: string;
  /** Why `transports` rules it out, if it does. */
  readonly excluded?: string;
  /** Why it cannot work here, and the remedy. */
  readonly unavailable?: string;
  readonly devices: readonly Device[];
  /** The memory kinds that it supplies. */
  readonly memoryKinds: readonly string[];
  readonly capabilities?: Capabilities;
  readonly cost?: Cost;
  /** By memory kind. */
  readonly thresholds: Readonly<Record<string, Thresholds>>;
}

async function probe(
  name: string,
  provider: Provider,
  { config }: Services,
): Promise<Partial<ProviderReport>> {
  try {
    const devices = provider.devices();
    const iface = await openIface(name, provider);
    const { capabilities, cost, domain } = iface;
    const kinds = new Set([...(capabilities.packets ? ['host'] : []), ...(domain?.kinds ?? [])]);
    const thresholds = [...kinds].map(
      (kind) =>
        [
          kind,
          resolveThresholds(
            iface.thresholds?.(kind),
            config.core,
            capabilities.packets?.maxBytes ?? 0,
          ),
        ] as const,
    );
    iface.close?.();
    return { devices, capabilities, cost, thresholds: Object.fromEntries(thresholds) };
  } catch (error) {
    return { unavailable: messageOf(error) };
  }
}

/** What each provider has to offer on this host. It claims no device. */
export async function describeProviders(
  options: OpenOptions | undefined,
  builtIns: readonly ProviderDefinition[],
): Promise<ProviderReport[]> {
  const services = new Services(await loadConfiguration(options, builtIns));
  const { wiring } = services;
  try {
    const reports: ProviderReport[] = [];
    for (const part of wiring.parts) {
      const { definition } = part.configured;
      const provider = wiring.provider(part);
      reports.push({
        name: definition.name,
        excluded: exclusionOf(part.configured, provider, wiring.network),
        devices: [],
        memoryKinds: wiring.memoryKinds(part).map(({ name }) => name),
        thresholds: {},
        ...(provider && (await probe(definition.name, provider, services))),
      });
    }
    return reports;
  } finally {
    services.close();
  }
}

/** Loads the provider that a command line names, by package or path, as seen from `folder`. */
export function findProvider(
  specifier: string,
  folder: string,
): Promise<{ definition: ProviderDefinition; path: string }> {
  const given = new Given(specifier, { layer: 'variable', locate: () => 'The command' });
  return importProvider(specifier, folder, given);
}
