// The tests of this folder need an active InfiniBand or RoCE port. `npm run soft-roce` gives them two.
import { spawnSync } from 'node:child_process';
import ava from 'ava';
import { libraries } from '../../../fabric/test/libraries.js';

/** Whether the ports are the guest's own, which a test may take down. */
export const inGuest = process.env.SOFT_ROCE_GUEST === '1';

// Asked of the kernel's own tool, so that a fault of ours cannot turn a failure into a skip.
const links = spawnSync('rdma', ['link'], { encoding: 'utf8' }).stdout ?? '';
const noPort =
  !inGuest && !/^link (?!rdmap|efa).* state ACTIVE/m.test(links) && 'there is no RDMA port';

/** An emulated processor is tens of times slower, so no deadline is left to decide a test. */
export const PATIENCE = 600_000;
const deadlines = {
  HAWSER_VERBS_CONNECT_TIMEOUT: String(PATIENCE),
  HAWSER_VERBS_TIMEOUT: String(PATIENCE),
  HAWSER_CORE_CONNECT_TIMEOUT: String(PATIENCE),
};

const { ONLY_LIBFABRIC } = process.env;
const chosen = ONLY_LIBFABRIC ? [libraries[ONLY_LIBFABRIC]] : Object.values(libraries);

/** For each libfabric: its name, the variables that load it, and the means to declare a test on it. */
export const subjects = chosen.map(({ name, unavailable, env }) => {
  const reason = noPort || unavailable;
  const test = (title, body, obstacle = reason) =>
    obstacle
      ? ava.serial.skip(`verbs on ${name}: ${title} (${obstacle})`, body)
      : ava.serial(`verbs on ${name}: ${title}`, body);
  return { name, unavailable: reason, test, env: { ...env, ...deadlines } };
});
