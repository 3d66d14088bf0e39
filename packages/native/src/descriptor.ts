import { type Descriptor, HawserError } from '@hawser/core/provider';
import { addon, type Handle } from './addon.js';

/** A file descriptor that the addon holds. */
export class NativeDescriptor implements Descriptor {
  constructor(readonly handle: Handle<'descriptor'>) {}

  share(): NativeDescriptor {
    return new NativeDescriptor(addon().shareDescriptor(this.handle));
  }

  close(): void {
    addon().release(this.handle);
  }
}

/** The addon's handle behind a descriptor. Throws if there is none. */
export function handleOf(descriptor: Descriptor | undefined): Handle<'descriptor'> {
  if (descriptor instanceof NativeDescriptor) return descriptor.handle;
  throw new HawserError('HAWSER_UNSUPPORTED', 'A file descriptor was expected, and none came.');
}
