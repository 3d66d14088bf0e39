// Writes the Python package's copy of the GPU kernel from the built provider's, so that it has one source.
// With --check, it writes nothing, and fails if the copy is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { copyKernel } from '../packages/provider-cuda-ipc/dist/copy-kernel.js';

const file = new URL('../python/src/hawser/_cuda/copy.ptx', import.meta.url);
const lines = copyKernel()
  .split('\n')
  .map((line) => line.trim());
const text = [
  '// Generated from packages/provider-cuda-ipc/src/copy-kernel.ts by scripts/generate-kernel.js.',
  ...lines.filter(Boolean),
  '',
].join('\n');

if (!process.argv.includes('--check')) writeFileSync(file, text);
else if (readFileSync(file, 'utf8') !== text) {
  console.error("Python's kernel is stale. Run: node scripts/generate-kernel.js");
  process.exit(1);
}
