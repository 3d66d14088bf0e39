import { cudaAddon } from '@hawser/native';

/** NVTX ranges, which may overlap. Without the library, it warns once and marks nothing. */
export class Tracer {
  constructor(public enabled: boolean) {}

  start(name: string): bigint | undefined {
    if (!this.enabled) return undefined;
    try {
      return cudaAddon().nvtxStart(name);
    } catch (error) {
      this.enabled = false;
      const message = `There will be no NVTX ranges: ${(error as Error).message}. Put the CUDA toolkit's libraries on the library path.`;
      process.emitWarning(message, { type: 'HawserWarning', code: 'HAWSER_CONFIG' });
      return undefined;
    }
  }

  end(range: bigint | undefined): void {
    if (range !== undefined) cudaAddon().nvtxEnd(range);
  }
}
