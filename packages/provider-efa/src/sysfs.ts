import { readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';

/** rdma-core, beneath libfabric, goes by the same variable. */
const root = (): string => process.env.SYSFS_PATH ?? '/sys';

function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** It loads no library. */
export function hasEfaDevice(): boolean {
  const folder = `${root()}/class/infiniband`;
  const driverOf = (name: string): string =>
    basename(orNothing(() => readlinkSync(`${folder}/${name}/device/driver`)) ?? '');
  return orNothing(() => readdirSync(folder))?.some((name) => driverOf(name) === 'efa') ?? false;
}

/** The root complex, each bridge below it, and the device. Empty if it is not known. */
export function pciPath(address: string | undefined): string[] {
  const [, domain = '', rest] =
    /^([\da-f]+):([\da-f]{2}:[\da-f]{2}\.\d)$/i.exec(address ?? '') ?? [];
  if (rest === undefined) return [];
  const name = `${parseInt(domain, 16).toString(16).padStart(4, '0')}:${rest.toLowerCase()}`;
  const steps = orNothing(() => realpathSync(`${root()}/bus/pci/devices/${name}`))?.split('/');
  return steps?.filter((step) => /^(pci)?[\da-f]{4,}:/.test(step)) ?? [name];
}
