// A sound call of each of the addon's functions.
import { copyKernel } from '../../../provider-cuda-ipc/dist/copy-kernel.js';
import { BYTES, native, socketName } from './stage.js';

/** An argument that is never replaced, because the addon must take its word for it. */
export class Trusted {
  constructor(value) {
    this.value = value;
  }
}

const trusted = (value) => new Trusted(value);
const pointer = (s) => trusted(native.addressOf(s.bytes));
const plan = () => [0, 0, 8, 2, Uint32Array.of(1, 0), Uint32Array.of(0, 1)];
const none = () => [];

const general = {
  release: (s) => [native.shareDescriptor(s.segment)],
  addressOf: (s) => [s.mapping],
  wrapHostMemory: (s) => [pointer(s), BYTES],
  openWindow: (s) => [s.mapping, 8, 8],
  setBallast: () => [0],
  closeWindow: (s) => [native.openWindow(s.mapping, 0, 8)],
  getVariable: () => ['JUNK'],
  setVariable: () => ['JUNK', 'junk'],
  createSegment: () => [8],
  sealSegment: () => [native.createSegment(8), true],
  mapSegment: (s) => [s.segment, 8, true],
  openFile: () => [process.execPath],
  sizeOfFile: (s) => [s.segment],
  mapFile: (s) => [s.segment, 8],
  isolateMapping: (s) => [s.mapping],
  dropMappingDescriptor: (s) => [native.mapSegment(s.segment, 8, true)],
  holdLifeline: (s) => [s.mapping],
  segmentOf: (s) => [s.mapping],
  residentBytes: (s) => [s.segment],
  checkUnwritten: (s) => [s.mapping, [0, 8, 4096, 8]],
  joinBarriers: none,
  barrierEverywhere: none,
  shareDescriptor: (s) => [s.segment],
  socketListen: () => [socketName()],
  socketConnect: (s) => [s.server && s.name],
  socketAccept: (s) => [s.server],
  socketInherit: (s) => [trusted(s.connection)],
  socketPeer: (s) => [s.socket],
  socketSend: (s) => [s.socket, Buffer.alloc(8), [s.segment]],
  socketReceive: (s) => [s.socket, s.bytes],
  socketEnd: (s) => [s.socket],
  readAhead: (s) => [2 ** 31 - 1, s.bytes],
  createWatcher: (s) => [s.server, () => {}],
  createThreadWatcher: (s) => [s.server, () => {}],
  setWatcher: (s) => [s.watcher, false, false, false],
  copy: (s) => [s.mapping, s.bytes, true, ...plan()],
  copyAcross: (s) => [trusted(process.pid), pointer(s), Buffer.alloc(8), false],
  allBelow: () => [Uint32Array.of(1, 0), 2],
  isPinned: (s) => [s.bytes],
  copyInBackground: (s) => [s.mapping, new Uint8Array(s.window), true, ...plan()],
  reduce: () => ['min', new Int32Array(5), new Int32Array(5), new Int32Array(5)],
};

// A number that is not ours would have a thread read another's descriptor.
const tcp = {
  tcpCreateBell: none,
  tcpCreateThread: none,
  tcpCreateExposures: none,
  tcpAllocate: () => [8],
  tcpBellDescriptor: (s) => [s.bell],
  tcpTakeNews: (s) => [s.bell],
  tcpRingAtNextWrite: (s) => [s.bell],
  tcpExpose: (s) => [s.exposures, 2, s.mapping, 8, 8, true, true],
  tcpWithdraw: (s) => [s.exposures, 2],
  tcpCountServed: (s) => [s.exposures],
  tcpStartRail: (s) => [s.thread, s.bell, 3, trusted(s.connection), s.exposures],
  tcpPost: (s) => [s.railClient, true, 2, s.mapping, ...plan()],
  tcpTakeAnswers: (s) => [s.railClient],
  tcpFaultOf: (s) => [s.railClient],
  tcpStopServer: (s) => [s.railServer],
  tcpSetPatience: (s) => [trusted(s.connection), 1000],
};

const cuda = {
  cudaListDevices: none,
  cudaProcessName: none,
  cudaOpenDevice: () => [1],
  cudaEnablePeer: (s) => [s.device, native.cudaOpenDevice(1)],
  cudaAllocate: (s) => [s.device, 8],
  cudaAllocatePinned: (s) => [s.device, 8],
  cudaDescribe: (s) => [native.addressOf(s.gpuMemory)],
  cudaRangeOf: (s) => [s.device, native.addressOf(s.gpuMemory)],
  cudaBorrow: (s) => [s.device, native.addressOf(s.gpuMemory), 8],
  cudaSizeOf: (s) => [s.gpuMemory],
  cudaEnrol: (s) => [s.gpuMemory],
  cudaFind: (s) => [native.cudaEnrol(s.gpuMemory)],
  cudaAliasSegment: (s) => [s.device, s.segment, BYTES, true],
  cudaPin: (s) => [s.alias, [0, 4096, 8192, 4096]],
  cudaDropAlias: (s) => [s.alias],
  cudaHasBatches: none,
  cudaExportIpc: (s) => [s.gpuMemory],
  cudaInAnyContext: () => [() => {}],
  cudaExportDmaBuf: (s) => [s.gpuMemory, 0, 8],
  cudaReserve: (s) => [s.device, 2 << 20],
  cudaLoadKernel: (s) => [s.device, copyKernel()],
  cudaCreateQueue: (s) => [s.device],
  cudaSubmit: (s) => {
    const rows = Float64Array.of(0, 0, 8, 8, 8, 8);
    return [s.queue, [s.gpuMemory, s.pinned, 2], rows, s.kernel, 1, 32];
  },
  cudaSubmitPages: (s) => [s.queue, s.kernel, 8, 32, 2, s.gpuMemory, s.pinned, ...plan()],
  cudaSubmitPageRuns: (s) => {
    const [runs, indices] = [Float64Array.of(0, 8, 2), Uint32Array.of(1, 0, 0, 1)];
    return [s.queue, s.kernel, 8, 32, 2, 8, runs, indices, s.gpuMemory, s.pinned];
  },
  cudaSubmitShort: (s) => [s.queue, s.kernel, s.gpuMemory, s.pinned, 0, 8, 8],
  cudaPoll: (s) => [s.queue, 0],
  cudaWaitForQueue: (s) => [s.queue],
  cudaMarkStream: (s) => [s.device, trusted(0n)],
  nvtxStart: () => ['range'],
  nvtxEnd: () => [trusted(native.nvtxStart('range'))],
};

const neuron = {
  neuronCores: none,
  neuronClaim: none,
  neuronProcessSecret: none,
  neuronAllocate: (s) => [s.tensor && 0, 8],
  neuronSlice: (s) => [native.addressOf(s.tensor), 8],
  neuronCoreOf: (s) => [s.tensor],
  neuronCopy: (s) => [s.tensor, s.mapping, ...plan()],
  neuronLoad: none,
  neuronNearestNic: (s) => [s.tensor],
};

const fabric = {
  fabricVersion: none,
  fabricOffers: () => ['efa'],
  fabricOpen: () => [1000],
  fabricDoorbell: (s) => [s.fabric],
  fabricAddRail: (s) => [s.fabric, s.offer, true],
  fabricStartRail: (s) => [s.rail && s.fabric, 0, 256, 4, true],
  fabricAddRoute: (s) => [s.started, 0, 1, s.rail.address],
  fabricIsBusy: (s) => [s.routed, 0, 1],
  fabricRemoveRoute: (s) => [s.routed, 0, 1],
  // The fake aborts where a descriptor is not the dma-buf of that pointer.
  fabricRegister: (s) => [s.routed, 0, 1, pointer(s), trusted(BYTES), 0, 0, 'read', trusted()],
  fabricDeregister: (s) => [s.registration && s.routed, 0, 1],
  fabricSend: (s) => [s.routed, 0, 1, Buffer.alloc(32), 24, Buffer.alloc(8), Buffer.alloc(8)],
  fabricTransfer: (s) => {
    const { base, key } = s.registration;
    return [s.routed, 0, 1, 7, true, 1, 0, 8, base, 8, key, 1];
  },
  fabricPoll: (s) => [s.routed, Buffer.alloc(1024)],
  fabricSleep: (s) => [s.routed],
  fabricAnswer: (s) => [s.routed],
};

/** These need another library's memory, or another process's, so even the base call is refused. */
export const refused = {
  cudaExportChunk: (s) => [s.gpuMemory, 0],
  cudaExportPooled: (s) => [s.gpuMemory],
  cudaImportIpc: (s) => [s.device, native.cudaExportIpc(s.gpuMemory)],
  cudaImportPooled: (s) => [s.device, s.segment, Buffer.alloc(64)],
  cudaAppendChunk: (s) => [s.reserved, s.segment, 2 << 20],
  cudaAllow: (s) => [s.gpuMemory, s.device],
  cudaMarkEvent: (s) => [s.device, trusted(undefined)],
  cudaHappened: (s) => [s.queue],
};

export const calls = {
  ...general,
  ...tcp,
  ...cuda,
  ...neuron,
  synapseExportPool: () => [0],
  verbsLimits: none,
  ...(native.fabricVersion && fabric),
  ...refused,
};
