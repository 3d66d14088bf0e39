import type { Allocation, Endpoint, Outcome, Plan, RemoteKey } from '@hawser/core/provider';
import type { Side } from './allocation.js';
import { isContiguous } from './choices.js';
import type { Copies } from './copies.js';
import type { CudaKey } from './remote-key.js';

/** Once a peer's memory is mapped, reaching it is a copy like any other. */
export class CudaEndpoint implements Endpoint {
  constructor(
    private readonly copies: Copies,
    /** A copy cannot be called back, and settles by itself. */
    readonly close: () => void,
  ) {}

  put(target: RemoteKey, source: Allocation, plan: Plan): Outcome {
    return this.move(true, target, source, [plan]);
  }

  get(target: Allocation, source: RemoteKey, plan: Plan): Outcome {
    return this.move(false, source, target, [plan]);
  }

  putRanges(target: RemoteKey, source: Allocation, plans: readonly Plan[]): Outcome {
    return this.move(true, target, source, plans);
  }

  getRanges(target: Allocation, source: RemoteKey, plans: readonly Plan[]): Outcome {
    return this.move(false, source, target, plans);
  }

  private move(
    put: boolean,
    key: RemoteKey,
    allocation: Allocation,
    plans: readonly Plan[],
  ): Outcome {
    const local = allocation as unknown as Side;
    const lease = (key as CudaKey).lease(isContiguous(plans), local.gpu);
    const copied = put
      ? this.copies.copy(lease, local, plans)
      : this.copies.copy(local, lease, plans);
    copied.then(lease.release, lease.release);
    return copied;
  }
}
