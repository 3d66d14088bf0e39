import {
  type Context,
  ignore,
  invalid,
  messageOf,
  openContext,
  type OpenOptions,
} from '@hawser/core';
import type { ProviderDefinition } from '@hawser/core/provider';
import { loadSettings, type LoadedSettings } from '@hawser/core/settings';
import { agree } from './collectives/agree.js';
import { Flags } from './collectives/flags.js';
import { Group } from './collectives/group.js';
import { Watchdog } from './collectives/watchdog.js';
import { Ending, endJobAtExit } from './ending.js';
import { describeJob, isDescribed, type JobOptions } from './launchers/described-job.js';
import { joinLauncher } from './launchers/detect.js';
import { passFirstFence } from './launchers/first-fence.js';
import { alone, type Launcher } from './launchers/launcher.js';
import { joinRendezvous } from './launchers/rendezvous.js';
import { Lifetime } from './lifetime.js';
import { Completion } from './links/completion.js';
import { Links } from './links/links.js';
import { FIRST_TEAM } from './links/tags.js';
import { attachEverywhere } from './memory/allocation.js';
import { Heap } from './memory/heap.js';
import { Objects } from './memory/objects.js';
import { RecentPut } from './operations/recent-put.js';
import { Pe } from './pe.js';
import { heapBytes } from './settings.js';

type InitOptions = OpenOptions & JobOptions;

/** A process can join a launcher's job only once. */
let initialized = false;
/** Cancels the abort at exit that the last failed `init` set up. */
let cancelAbortAtExit = ignore;

function splitOptions(given: InitOptions | undefined): [JobOptions, OpenOptions | undefined] {
  // Pass on anything but a plain object, for core to refuse.
  if (typeof given !== 'object' || Symbol.iterator in Object(given)) return [{}, given];
  const { rank, size, rendezvous, secret, ...options } = { ...given };
  return [{ rank, size, rendezvous, secret }, options];
}

/** Joins the job that this process is part of. A failure after it has joined ends the job. */
export async function start(
  builtIns: readonly ProviderDefinition[],
  given?: InitOptions,
): Promise<Pe> {
  if (initialized) throw invalid('This process has called init already. Pass its PE around.');
  initialized = true;
  cancelAbortAtExit();
  const { env } = process;
  const [described, options] = splitOptions(given);
  let context: Context | undefined;
  let launcher: Launcher | undefined;
  let ending: Ending | undefined;
  try {
    // Steps that can fail on this PE alone come before joining, while `init` can still be tried
    // again.
    const settings = await loadSettings(options, builtIns);
    const firstBytes = heapBytes(settings.shmem.heapSize, env);
    const withoutMpi = isDescribed(described, env);
    const job = withoutMpi ? describeJob(described, env, settings.shmem) : undefined;
    context = await openContext(builtIns, options);
    const heap = new Heap(context, firstBytes);
    const timeout = settings.shmem.startTimeout || Infinity;
    if (job !== undefined) launcher = await joinRendezvous(job, builtIns, options ?? {}, timeout);
    else launcher = withoutMpi ? alone() : await joinLauncher(env);
    ending = new Ending(launcher);
    const world = await meet(context, heap, launcher, ending, settings);
    const { size } = launcher;
    const onOver = (): boolean => (initialized = size > 1);
    return new Pe(
      world,
      new Lifetime(world, launcher, ending, settings.shmem.disconnectsAtOnce, onOver),
    );
  } catch (error) {
    const shared = (launcher?.size ?? 1) > 1;
    if (shared) ending?.fail(`init failed: ${messageOf(error)}`);
    else ending?.disarm();
    if (launcher === undefined) cancelAbortAtExit = endJobAtExit(error, env);
    else if (!shared) await launcher.finish().catch(ignore);
    await context?.close({ timeout: 1000 }).catch(ignore);
    initialized = shared;
    throw error;
  }
}

async function meet(
  context: Context,
  heap: Heap,
  launcher: Launcher,
  ending: Ending,
  { core, shmem, providers }: LoadedSettings,
): Promise<Group> {
  // If the configuration makes the context listen already, do not open a second port.
  const listening = (providers.tcp?.host ?? providers.tcp?.port) !== undefined;
  if (!launcher.oneHost && !listening) await context.listen({ port: 0 });
  const links = new Links(context, launcher, (id) => heap.find(id)?.key, shmem.connectsAtOnce);
  links.onLost = ending.onPeerLost;
  await passFirstFence(launcher, context.address, core.stallWarning, shmem.startTimeout);

  const eager = shmem.connect === 'eager';
  const world = new Group(
    {
      links,
      heap,
      eager,
      spinMicroseconds: core.spin,
      completion: new Completion(),
      objects: new Objects(),
      recentPut: new RecentPut(),
      watchdog: new Watchdog(links, core, ending.fail),
      nextTag: FIRST_TEAM + 1,
      closedError: undefined,
    },
    { size: launcher.size, ranks: undefined, tagOf: () => FIRST_TEAM },
  );
  links.onClosed = (rank) => {
    if (world.parts.closedError !== undefined) return;
    ending.lose(`PE ${rank} has left the job, while this PE has not called finalize`);
  };
  const first = heap.segments[0]!;
  // This also connects each PE to a few others, who would notice its death.
  await agree(world, 'init', () => ({
    "heap's size in bytes": first.region.byteLength,
    'kind of connecting (shmem.connect)': Number(eager),
  }));
  world.flags = await Flags.open(world, launcher.oneHost);
  if (eager) await attachEverywhere(links, world, first);
  return world;
}
