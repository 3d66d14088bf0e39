export type { Fabric } from './fabric.js';
export type { KindJudge } from './kinds.js';
export {
  checkDevices,
  isOn,
  loadLibrary,
  NO_HEADERS,
  offersOf,
  showVersion,
  version,
} from './library.js';
export { checkLockedMemory } from './locked-memory.js';
export { copyThroughNic } from './loopback.js';
export { HEAD_BYTES } from './packets.js';
export type { MemoryRules, Nic, Profile, Traits } from './profile.js';
export { FabricProvider } from './provider.js';
export { Session } from './session.js';
export { sharedSettings } from './settings.js';
export { type RdmaDevice, rdmaDevices } from './sysfs.js';
export { DIRECT, type Finding, switchedOff, tryKind, unusable, withOpenNics } from './trial.js';
export { warnOnce } from './warn.js';
