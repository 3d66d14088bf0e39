import { HawserError, invalid, messageOf } from '@hawser/core';
import { synchronize } from './collectives/barrier.js';
import type { Group } from './collectives/group.js';
import type { Ending } from './ending.js';
import { show } from './errors.js';
import type { Launcher } from './launchers/launcher.js';

/** The two ways for a PE to leave its job. */
export class Lifetime {
  private finalizing: Promise<void> | undefined;

  constructor(
    private readonly world: Group,
    private readonly launcher: Launcher,
    private readonly ending: Ending,
    private readonly disconnectsAtOnce: number,
    private readonly onOver: () => void,
  ) {}

  exit(status: number): never {
    if (Number.isInteger(status) && status >= 0 && status <= 255) this.ending.exit(status);
    throw invalid(`A status is a whole number from 0 to 255, not ${show(status)}.`);
  }

  finalize(): Promise<void> {
    return (this.finalizing ??= this.leave());
  }

  private async leave(): Promise<void> {
    const { world, launcher } = this;
    const { parts } = world;
    const { links, completion } = parts;
    const closed = new HawserError('HAWSER_CLOSED', 'This PE has been finalized.');
    parts.closedError = closed;
    parts.recentPut.forget();
    try {
      await world.run('finalize', async () => {
        await completion.drain();
        await synchronize(world);
      });
      await links.disconnect(this.disconnectsAtOnce);
      // No PE frees its memory until every other has disconnected from it.
      await launcher.fence();
    } catch (error) {
      this.ending.lose(`finalize failed: ${messageOf(error).replace(/\.$/, '')}`);
      throw error;
    }
    parts.watchdog.stop();
    this.ending.disarm();
    links.notes.fail(closed);
    parts.heap.close();
    await links.context.close();
    await launcher.finish();
    this.onOver();
    completion.report();
  }
}
