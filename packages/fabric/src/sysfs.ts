import { readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';

/** rdma-core, beneath libfabric, goes by the same variable. */
const root = (): string => process.env.SYSFS_PATH ?? '/sys';

export function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** A device of the kernel's RDMA subsystem. */
export interface RdmaDevice {
  readonly name: string;
  /** Empty where it is no piece of hardware. */
  readonly driver: string;
  /** Of each active port, in Gb/s. */
  readonly rates: readonly number[];
}

/** It loads no library. */
export function rdmaDevices(): RdmaDevice[] {
  const list = (path: string): string[] => orNothing(() => readdirSync(path)) ?? [];
  const read = (path: string): string => orNothing(() => readFileSync(path, 'utf8')) ?? '';
  return list(`${root()}/class/infiniband`).map((name) => {
    const folder = `${root()}/class/infiniband/${name}`;
    const rates = list(`${folder}/ports`)
      .filter((port) => read(`${folder}/ports/${port}/state`).includes('ACTIVE'))
      .map((port) => parseFloat(read(`${folder}/ports/${port}/rate`)) || 0);
    const driver = basename(orNothing(() => readlinkSync(`${folder}/device/driver`)) ?? '');
    return { name, driver, rates };
  });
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
