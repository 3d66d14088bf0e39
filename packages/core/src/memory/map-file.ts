import { fileURLToPath } from 'node:url';
import { show } from '../arguments.js';
import { HawserError, invalid, toHawserError } from '../errors.js';
import type { Platform } from '../provider/platform.js';
import { HostBlock } from './block.js';
import { LocalRegion } from './local-region.js';

/** A read-only region on a file's own pages. */
export function mapFile(
  path: unknown,
  platform: Platform | undefined,
  roots: Set<LocalRegion>,
): LocalRegion {
  const name = path instanceof URL && path.protocol === 'file:' ? fileURLToPath(path) : path;
  if (typeof name !== 'string' || name.includes('\0')) {
    throw invalid(`mapFile takes a path or a file URL, not ${show(path)}.`);
  }
  if (platform?.mapFile === undefined) {
    const message =
      'Files are mapped only where the addon loads. Allocate a region, and use readFrom.';
    throw new HawserError('HAWSER_UNSUPPORTED', message);
  }
  let block: HostBlock;
  try {
    block = new HostBlock(platform.mapFile(name));
  } catch (error) {
    const denied = (error as NodeJS.ErrnoException).code === 'EACCES';
    const code = denied ? 'HAWSER_ACCESS_DENIED' : 'HAWSER_INVALID_ARGUMENT';
    throw toHawserError(error, code, `map ${name}, which must be a regular file that can be read`);
  }
  const region = new LocalRegion(roots, block, 0, block.allocation.byteLength, 'file');
  region.access = 'read';
  region.refusal = new HawserError(
    'HAWSER_ACCESS_DENIED',
    'A mapped file is read-only. To change its bytes, copy them to an allocated region.',
  );
  return region;
}
