import { ignore } from '@hawser/core';
import { toHawserError } from '@hawser/core/provider';
import { shmemAddon } from '@hawser/native/shmem';
import { type Launcher, unreachable } from './launcher.js';

const KEY = 'hawser.address';

function explained<T>(call: Promise<T>): Promise<T> {
  return call.catch((error: unknown) => {
    throw toHawserError(error, 'HAWSER_UNREACHABLE', 'talk to the launcher');
  });
}

/** `sign` is the variable that showed the launcher. */
export async function joinPmix(sign: string): Promise<Launcher> {
  try {
    const native = shmemAddon();
    const rank = Number(await native.pmixStart());
    const size = Number(await native.pmixLookUp('pmix.job.size'));
    const here = Number(await native.pmixLookUp('pmix.local.size').catch(ignore));
    return {
      rank,
      size,
      oneHost: here === size,
      publish: (value) => explained(native.pmixPublish(KEY, value)),
      fence: () => explained(native.pmixFence()).then(ignore),
      lookUp: (owner) => explained(native.pmixLookUp(KEY, owner)),
      finish: () => explained(native.pmixFinish()),
      abort: (status, message) => native.pmixAbort(status, message),
    };
  } catch (cause) {
    const remedy = `It needs the libpmix.so.2 that the launcher uses, on LD_LIBRARY_PATH. To run as one PE, unset ${sign}.`;
    throw unreachable(sign, cause, remedy);
  }
}
