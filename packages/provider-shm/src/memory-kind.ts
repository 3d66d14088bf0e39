import { totalmem } from 'node:os';
import { HawserError, type MemoryKind } from '@hawser/core/provider';
import { addon, HostMemory, Segment } from '@hawser/native';

let limit: number | undefined;

function memoryLimit(): number {
  const constrained = process.constrainedMemory() as number | undefined;
  return Math.min(
    totalmem(),
    constrained === undefined || constrained === 0 ? Infinity : constrained,
  );
}

/** `host`, as segments that a peer on this host can map. */
export const sharedMemory: MemoryKind = {
  name: 'host',

  allocate(byteLength) {
    // Pages are allocated only when touched, and a shortage then makes the kernel kill the process.
    if (byteLength > (limit ??= memoryLimit())) {
      const message = `${byteLength} bytes are more than the ${limit} that this host or container has. Ask for less.`;
      throw new HawserError('HAWSER_NO_RESOURCE', message);
    }
    return Segment.create(byteLength);
  },

  wrap: (address, byteLength) =>
    new HostMemory(addon().wrapHostMemory(address, byteLength), byteLength),
};
