import { type Container, type CopySide, type Platform, tokens } from '@hawser/core/provider';
import { addon, type Handle, hasAddon, planArguments } from './addon.js';
import { HostMemory } from './host-memory.js';
import { MappedFile } from './mapped-file.js';
import { createWords, openWords } from './shared-words.js';
import { unixSockets } from './unix-sockets.js';

function toNative(side: CopySide): Uint8Array | Handle<'memory'> {
  return side instanceof HostMemory ? side.handle : (side as Uint8Array);
}

function createPlatform(): Platform {
  const native = addon();
  let joining: Promise<unknown> | undefined;
  const platform: Platform & { joinedBarriers: boolean } = {
    sockets: unixSockets,
    readAhead: (socket, into) => native.readAhead(socket, into),
    createWords,
    openWords(descriptor, length) {
      // Only a process with a local peer gains by joining. Until it has, it makes its own barriers.
      joining ??= native.joinBarriers().then(
        () => (platform.joinedBarriers = true),
        () => false,
      );
      return openWords(descriptor, length);
    },
    barrierEverywhere: () => native.barrierEverywhere(),
    joinedBarriers: false,
    mapFile: (path) => MappedFile.at(path),
    addressOf: (view) => native.addressOf(view),
    copyBytes: (target, targetOffset, source, sourceOffset, byteLength) =>
      native.copy(
        target,
        source,
        false,
        targetOffset,
        sourceOffset,
        byteLength,
        1,
        undefined,
        undefined,
      ),
    allBelow: (indices, limit) => native.allBelow(indices, limit),
    owns: (allocation) => allocation instanceof HostMemory,
    copy: (target, source, plan, streaming) =>
      native.copy(toNative(target), toNative(source), streaming, ...planArguments(plan)),
    isPinned: (view) => native.isPinned(view),
    copyInBackground: (target, source, plan) =>
      native.copyInBackground(toNative(target), toNative(source), true, ...planArguments(plan)),
  };
  return platform;
}

let platform: Platform | undefined;

/** Supplies core with the addon's system services, if it loads. Says whether it does. */
export function registerPlatform(container: Container): boolean {
  if (!hasAddon()) return false;
  container.register(tokens.platform, { useValue: (platform ??= createPlatform()) });
  return true;
}
