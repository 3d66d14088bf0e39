import { type Context, openContext, type OpenOptions } from '@hawser/core';
import type { ProviderDefinition } from '@hawser/core/provider';
import { loadSettings, type LoadedSettings } from '@hawser/core/settings';
import { agree } from './collectives/agree.js';
import { Flags } from './collectives/flags.js';
import { Group } from './collectives/group.js';
import { Ending } from './ending.js';
import { ignore, invalid } from './errors.js';
import { joinLauncher } from './launchers/detect.js';
import type { Launcher } from './launchers/launcher.js';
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

/** A launcher knows a process as one PE, and only once. */
let taken = false;

/** Joins the job that this process is part of. If it fails, nothing of it is left. */
export async function start(
  builtIns: readonly ProviderDefinition[],
  options?: OpenOptions,
): Promise<Pe> {
  if (taken) throw invalid('This process has called init already. Pass its PE around.');
  taken = true;
  let context: Context | undefined;
  let launcher: Launcher | undefined;
  let ending: Ending | undefined;
  try {
    // What can fail on this PE alone comes first, while a second try is still possible.
    const settings = await loadSettings(options, builtIns);
    const firstBytes = heapBytes(settings.shmem.heapSize, process.env);
    context = await openContext(builtIns, options);
    const heap = new Heap(context, firstBytes);
    launcher = await joinLauncher(process.env);
    ending = new Ending(launcher);
    const world = await meet(context, heap, launcher, ending, settings);
    const { size } = launcher;
    const onOver = (): boolean => (taken = size > 1);
    return new Pe(
      world,
      new Lifetime(world, launcher, ending, settings.shmem.disconnectsAtOnce, onOver),
    );
  } catch (error) {
    ending?.disarm();
    launcher?.abandon();
    await context?.close({ timeout: 1000 }).catch(ignore);
    taken = (launcher?.size ?? 1) > 1;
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
  await launcher.publish(context.address);
  await launcher.fence();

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
      nextTag: FIRST_TEAM + 1,
      refusal: undefined,
    },
    { start: 0, stride: 1, size: launcher.size, tagOf: () => FIRST_TEAM },
  );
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
