import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new folder, which is removed when the test ends. */
export function folder(t) {
  const path = mkdtempSync(join(tmpdir(), 'hawser-'));
  t.teardown(() => rmSync(path, { recursive: true, force: true }));
  return path;
}
