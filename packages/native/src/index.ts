export { type Addon, addon, type Handle, hasAddon, planArguments, system } from './addon.js';
export { countView, uncountView } from './ballast.js';
export { type CudaAddon, cudaAddon } from './cuda.js';
export { handleOf, NativeDescriptor } from './descriptor.js';
export {
  type FabricAddon,
  fabricAddon,
  FabricEvent,
  type FabricOffer,
  type RailFacts,
} from './fabric.js';
export { HostMemory, Mapping, Segment } from './host-memory.js';
export { libraryCalls, type Meaning } from './library-calls.js';
export { BUILD_COMMAND } from './loader.js';
export { MappedFile } from './mapped-file.js';
export { type NeuronAddon, neuronAddon } from './neuron.js';
export { registerPlatform } from './platform.js';
export { isNode } from './runtime.js';
export { synapseAddon } from './synapse.js';
export { type RailRecord, type TcpAddon, tcpAddon } from './tcp.js';
export { UnixSocket } from './unix-socket.js';
export { verbsAddon, type VerbsLimits } from './verbs.js';
