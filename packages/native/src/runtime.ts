/**
 * False on Bun and Deno. They offer Node-API and Node's public modules, but neither libuv nor the
 * private handles of Node's sockets, so the speed-ups that need those are left out there.
 */
export const isNode = !('bun' in process.versions || 'deno' in process.versions);
