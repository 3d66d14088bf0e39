export { type Addon, addon, type Handle, planArguments, system } from './addon.js';
export { type CudaAddon, cudaAddon } from './cuda.js';
export { handleOf, NativeDescriptor } from './descriptor.js';
export { HostMemory, Mapping, Segment } from './host-memory.js';
export { registerPlatform } from './platform.js';
export { UnixSocket } from './unix-socket.js';
