import type { Allocation, Endpoint, Outcome, Plan, RemoteKey } from '@hawser/core/provider';
import type { Copies } from './copies.js';
import type { CudaKey } from './memory-domain.js';

/** Once a peer's memory is mapped, reaching it is a copy like any other. */
export class CudaEndpoint implements Endpoint {
  constructor(private readonly copies: Copies) {}

  put(target: RemoteKey, source: Allocation, plan: Plan): Outcome {
    return this.copies.copy((target as CudaKey).allocation, source, plan);
  }

  get(target: Allocation, source: RemoteKey, plan: Plan): Outcome {
    return this.copies.copy(target, (source as CudaKey).allocation, plan);
  }

  close(): void {
    // A copy cannot be called back, and settles by itself.
  }
}
