import { clearTimeout, setTimeout } from 'node:timers';
import { HawserError } from '@hawser/core';
import { warnOfStall } from '../errors.js';
import type { Launcher } from './launcher.js';

/** Publishes this PE's address, and waits for all the others'. A limit of 0 is none. */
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
  if (warnAfter > 0) timers.push(setTimeout(() => warnOfStall(waited(warnAfter)), warnAfter));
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
