export { type ErrorCode, HawserError, toHawserError, violation } from '../errors.js';
export { toLinkSocket } from './node-sockets.js';
export { Fifo } from './fifo.js';
export { toCount, toFields, toList, toText } from './peer-values.js';
export {
  CONTRACT_VERSION,
  defineProvider,
  type Device,
  type Provider,
  type ProviderDefinition,
} from './define.js';
export type { Agent } from './agent.js';
export type { Endpoint } from './endpoint.js';
export type {
  ExtendedEndpoint,
  ExtendedPeerLink,
  ExtendedSocket,
  SocketLink,
} from './extensions.js';
export type { Fallbacks } from './fallbacks.js';
export type { Capabilities, Cost, Iface, Thresholds } from './iface.js';
export type {
  Access,
  MemoryDomain,
  PackedKey,
  RemoteAllocation,
  RemoteKey,
} from './memory-domain.js';
export type {
  Allocation,
  CopyEngine,
  DeviceAllocation,
  HostAllocation,
  MemoryKind,
  PinnedMemory,
} from './memory-kind.js';
export type { Landing, Parcel, PeerLink } from './peer-link.js';
export type { Outcome, Plan } from './plan.js';
export type { Descriptor } from './descriptor.js';
export type {
  CopySide,
  LinkAddress,
  LinkAddresses,
  LinkReader,
  LinkServer,
  LinkSocket,
  LocalSockets,
  Network,
  Platform,
  SharedWords,
} from './platform.js';
export type { Inflow, Poller, Progress } from './progress.js';
export type { Setting, Settings, Values } from './settings.js';
export { tokens } from './tokens.js';
export type { DependencyContainer as Container } from 'tsyringe';
