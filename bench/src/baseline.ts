// Node finds `hawser` from where the importing file lies. So a copy of the benchmark, placed beside
// links to another checkout, runs today's rows on that checkout's packages, with no loader hook.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Series } from './series.js';

const BENCH = fileURLToPath(new URL('..', import.meta.url));

export const isBuiltCheckout = (path: string): boolean =>
  existsSync(join(path, 'packages/hawser/dist/index.js'));

/** Gives a `Series` whose jobs use the checkout's packages. The copy is removed at exit. */
export async function seriesOn(checkout: string): Promise<typeof Series> {
  const root = mkdtempSync(join(tmpdir(), 'hawser-baseline-'));
  process.on('exit', () => rmSync(root, { recursive: true, force: true }));
  const copy = join(root, 'bench');
  mkdirSync(join(copy, 'node_modules'), { recursive: true });
  for (const name of ['package.json', 'dist', 'src']) {
    cpSync(join(BENCH, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(checkout, 'packages/hawser'), join(copy, 'node_modules/hawser'));
  symlinkSync(join(checkout, 'python'), join(root, 'python'));
  const url = pathToFileURL(join(copy, 'dist/series.js')).href;
  return ((await import(url)) as { Series: typeof Series }).Series;
}
