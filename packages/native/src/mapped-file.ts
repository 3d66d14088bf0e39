import type { Descriptor } from '@hawser/core/provider';
import { addon, system } from './addon.js';
import { NativeDescriptor } from './descriptor.js';
import { HostMemory, withShare } from './host-memory.js';

/** A file's own pages, which other processes can map. Its stores stay in this process. */
export class MappedFile extends HostMemory {
  readonly isFile = true;

  private constructor(
    readonly descriptor: NativeDescriptor,
    byteLength: number,
  ) {
    super(
      system((native) => native.mapFile(descriptor.handle, byteLength)),
      byteLength,
    );
  }

  /** The descriptor is borrowed for the call. */
  static open(descriptor: Descriptor, byteLength: number): MappedFile {
    return withShare(descriptor, (own) => new MappedFile(own, byteLength));
  }

  static at(path: string): MappedFile {
    const file = new NativeDescriptor(system((native) => native.openFile(path)));
    try {
      const byteLength = system((native) => native.sizeOfFile(file.handle));
      return MappedFile.open(file, byteLength);
    } finally {
      file.close();
    }
  }

  override linger(): void {
    this.descriptor.close();
    addon().dropMappingDescriptor(this.handle);
    super.linger();
  }

  override free(): void {
    this.descriptor.close();
    super.free();
  }
}
