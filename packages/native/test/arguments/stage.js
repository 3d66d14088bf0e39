// Live things for the addon's functions to work on, each made when it is first asked for.
import { randomUUID } from 'node:crypto';
import net from 'node:net';
import { addon } from '../../dist/index.js';
import { copyKernel } from '../../../provider-cuda-ipc/dist/copy-kernel.js';

export const native = addon();
export const BYTES = 64 << 10;
export const socketName = () => `\0hawser-test-${randomUUID()}`;

/** The descriptor of a TCP socket that is connected to nothing. */
const unconnected = await new Promise((resolve) => {
  const server = net.createServer().unref();
  server.listen(0, '127.0.0.1', () => resolve(server._handle.fd));
});

const makers = {
  bytes: () => Buffer.alloc(BYTES, 0x5a),
  segment: () => native.createSegment(BYTES),
  mapping: (s) => native.mapSegment(s.segment, BYTES, true),
  window: (s) => native.openWindow(s.mapping, 0, BYTES),
  lifeline: (s) => native.holdLifeline(s.mapping),
  name: socketName,
  server: (s) => native.socketListen(s.name),
  socket: (s) => s.server && native.socketConnect(s.name),
  watcher: (s) => native.createWatcher(s.socket, () => {}),
  connection: () => unconnected,
  bell: () => native.tcpCreateBell(),
  thread: () => native.tcpCreateThread(),
  exposures: () => native.tcpCreateExposures(),
  railClient: (s) => native.tcpStartRail(s.thread, s.bell, 1, s.connection, undefined),
  railServer: (s) => native.tcpStartRail(s.thread, s.bell, 2, s.connection, s.exposures),
  device: () => native.cudaOpenDevice(0),
  gpuMemory: (s) => native.cudaAllocate(s.device, BYTES),
  pinned: (s) => native.cudaAllocatePinned(s.device, BYTES),
  alias: (s) => native.cudaAliasSegment(s.device, s.segment, BYTES, true),
  reserved: (s) => native.cudaReserve(s.device, 2 << 20),
  queue: (s) => native.cudaCreateQueue(s.device),
  kernel: (s) => native.cudaLoadKernel(s.device, copyKernel()),
  tensor: () => native.neuronClaim() ?? native.neuronAllocate(0, BYTES),
  offer: () => native.fabricOffers('efa')[0].handle,
  fabric: () => native.fabricOpen(1000),
  rail: (s) => native.fabricAddRail(s.fabric, s.offer, true),
  started: (s) => s.rail && (native.fabricStartRail(s.fabric, 0, 256, 4, true) ?? s.fabric),
  routed: (s) => native.fabricAddRoute(s.started, 0, 1, s.rail.address) ?? s.fabric,
  registration: (s) =>
    native.fabricRegister(s.routed, 0, 1, native.addressOf(s.bytes), BYTES, 0, 0, 'local'),
};

export class Stage {
  made = new Map();

  static {
    for (const [name, make] of Object.entries(makers)) {
      Object.defineProperty(this.prototype, name, {
        get() {
          if (!this.made.has(name)) this.made.set(name, make(this));
          return this.made.get(name);
        },
      });
    }
  }
}
