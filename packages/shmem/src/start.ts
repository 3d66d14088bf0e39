import { type Context, openContext, type OpenOptions } from '@hawser/core';
import type { ProviderDefinition } from '@hawser/core/provider';
import { loadSettings, type LoadedSettings } from '@hawser/core/settings';
import { agree } from './collectives/agree.js';
import { Flags } from './collectives/flags.js';
import { Group } from './collectives/group.js';
import { Watchdog } from './collectives/watchdog.js';
import { Ending, endJobAtExit } from './ending.js';
import { ignore, invalid, messageOf } from './errors.js';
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

/** A launcher knows a process as one PE, and only once. */
let taken = false;
/** Withdraws what the last failed start arranged. */
let forgive = ignore;

function separate(given: InitOptions | undefined): [JobOptions, OpenOptions | undefined] {
  // Core has the words for an argument that is no mapping.
  if (typeof given !== 'object' || Symbol.iterator in Object(given)) return [{}, given];
  const { rank, size, rendezvous, secret, ...options } = { ...given };
  return [{ rank, size, rendezvous, secret }, options];
}

/** Joins the job that this process is part of. A failure after it has joined ends the job. */
export async function start(
  builtIns: readonly ProviderDefinition[],
  given?: InitOptions,
): Promise<Pe> {
  if (taken) throw invalid('This process has called init already. Pass its PE around.');
  taken = true;
  forgive();
  const { env } = process;
  const [described, options] = separate(given);
  let context: Context | undefined;
  let launcher: Launcher | undefined;
  let ending: Ending | undefined;
  try {
    // What can fail on this PE alone comes first, while a second try is still possible.
    const settings = await loadSettings(options, builtIns);
    const firstBytes = heapBytes(settings.shmem.heapSize, env);
    const withoutMpi = isDescribed(described, env);
    const job = withoutMpi ? describeJob(described, env, settings.shmem) : undefined;
    context = await openContext(builtIns, options);
    const heap = new Heap(context, firstBytes);
    const patience = settings.shmem.startTimeout || Infinity;
    if (job !== undefined) launcher = await joinRendezvous(job, builtIns, options ?? {}, patience);
    else launcher = withoutMpi ? alone() : await joinLauncher(env);
    ending = new Ending(launcher);
    const world = await meet(context, heap, launcher, ending, settings);
    const { size } = launcher;
    const onOver = (): boolean => (taken = size > 1);
    return new Pe(
      world,
      new Lifetime(world, launcher, ending, settings.shmem.disconnectsAtOnce, onOver),
    );
  } catch (error) {
    const shared = (launcher?.size ?? 1) > 1;
    if (shared) ending?.fail(`init failed: ${messageOf(error)}`);
    else ending?.disarm();
    if (launcher === undefined) forgive = endJobAtExit(error, env);
    else if (!shared) await launcher.finish().catch(ignore);
    await context?.close({ timeout: 1000 }).catch(ignore);
    taken = shared;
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
  // An operator who has set where contexts listen gets no second port.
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
      refusal: undefined,
    },
    { size: launcher.size, ranks: undefined, tagOf: () => FIRST_TEAM },
  );
  links.onClosed = (rank) => {
    if (world.parts.refusal !== undefined) return;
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
