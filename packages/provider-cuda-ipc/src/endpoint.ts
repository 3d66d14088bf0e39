import {
  type Allocation,
  type Endpoint,
  HawserError,
  type Outcome,
  type Plan,
  type RemoteKey,
} from '@hawser/core/provider';
import { sideOf } from './allocation.js';
import type { Copies } from './copies.js';
import { CudaKey } from './remote-key.js';

/** Once a peer's memory is mapped, reaching it is a copy like any other. */
export class CudaEndpoint implements Endpoint {
  constructor(
    private readonly copies: Copies,
    /** Copies cannot be cancelled, so this leaves them to finish. */
    readonly close: () => void,
  ) {}

  put(target: RemoteKey, source: Allocation, plan: Plan): Outcome {
    return this.move(true, target, source, [plan], false);
  }

  get(target: Allocation, source: RemoteKey, plan: Plan): Outcome {
    return this.move(false, source, target, [plan], false);
  }

  putRanges(
    target: RemoteKey,
    source: Allocation,
    plans: readonly Plan[],
    alone: boolean,
  ): Outcome {
    return this.move(true, target, source, plans, alone);
  }

  getRanges(
    target: Allocation,
    source: RemoteKey,
    plans: readonly Plan[],
    alone: boolean,
  ): Outcome {
    return this.move(false, source, target, plans, alone);
  }

  private move(
    put: boolean,
    key: RemoteKey,
    allocation: Allocation,
    plans: readonly Plan[],
    alone: boolean,
  ): Outcome {
    if (!(key instanceof CudaKey))
      throw new HawserError('HAWSER_INVALID_ARGUMENT', 'That is not a CUDA key.');
    const local = sideOf(allocation);
    const remote = alone ? key.peek(local.gpu) : undefined;
    // Launch first, and do the bookkeeping while the GPU works. That saves a microsecond.
    const launched =
      remote && this.copies.launchShort(put ? remote : local, put ? local : remote, plans[0]!);
    const lease = key.lease(local.gpu);
    if (launched) {
      const outcome = launched.trackShort();
      if (outcome === 'done') lease.release();
      else outcome.then(lease.release, lease.release);
      return outcome;
    }
    try {
      return this.copies.copy(put ? lease : local, put ? local : lease, plans, alone);
    } catch (error) {
      lease.release();
      throw error;
    }
  }
}
