import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError, warn } from '@hawser/core';
import type { Launcher } from './launcher.js';

/** Publishes this PE's address, and waits until all PEs have. A time of 0 means never. */
export async function passFirstFence(
  launcher: Launcher,
  address: string,
  warnAfter: number,
  limit: number,
): Promise<void> {
  const waited = (ms: number): string =>
    `PE ${launcher.rank} has waited ${ms} ms in init for ${launcher.awaited?.() ?? 'the other PEs'}.`;
  const timers: NodeJS.Timeout[] = [];
  await launcher.publish(address);
  if (warnAfter > 0)
    timers.push(setTimeout(() => warn('HAWSER_TIMEOUT', waited(warnAfter)), warnAfter));
  try {
    await new Promise((resolve, reject) => {
      const remedy = 'See that every PE starts and calls init, or raise shmem.startTimeout.';
      const expire = (): void =>
        reject(new HawserError('HAWSER_TIMEOUT', `${waited(limit)} ${remedy}`));
      if (limit > 0) timers.push(setTimeout(expire, limit));
      launcher.fence().then(resolve, reject);
    });
  } finally {
    timers.forEach(clearTimeout);
  }
}
