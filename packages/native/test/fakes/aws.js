import { fileURLToPath } from 'node:url';

const built = (path) => fileURLToPath(new URL(`build/${path}`, import.meta.url));

/**
 * Makes a child process load these fakes: any of `fabric`, `neuron`, `synapse` and `cuda`. Each
 * one's `fake.h` lists the variables that steer it.
 */
export function fakeEnv(...fakes) {
  const efa = { SYSFS_PATH: built('fabric/sys'), HAWSER_EFA_MIN_LOCKED_MEMORY: '0' };
  return { LD_LIBRARY_PATH: fakes.map(built).join(':'), ...(fakes.includes('fabric') && efa) };
}

/** The same for a host that has InfiniBand in the place of EFA. It includes `fabric`. */
export function fakeVerbsEnv(...fakes) {
  const verbs = { SYSFS_PATH: built('fabric/sys-verbs'), HAWSER_VERBS_MIN_LOCKED_MEMORY: '0' };
  return { LD_LIBRARY_PATH: ['fabric', ...fakes].map(built).join(':'), ...verbs };
}
