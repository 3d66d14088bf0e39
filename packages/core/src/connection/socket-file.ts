import { chmodSync, lstatSync, rmSync } from 'node:fs';
import { HawserError, invalid } from '../errors.js';
import type { LinkServer, LinkSocket, LocalSockets } from '../provider/platform.js';

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

async function removeIfStale(sockets: LocalSockets, path: string): Promise<void> {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found === undefined) return;
  if (!found.isSocket()) throw invalid(`${path} exists and is not a socket, so it was left alone.`);
  try {
    (await sockets.connect(path)).destroy();
  } catch (error) {
    if (codeOf(error) !== 'ECONNREFUSED' && codeOf(error) !== 'ENOENT') throw error;
    removeIfSame(path, found.ino);
    return;
  }
  throw new HawserError(
    'HAWSER_NO_RESOURCE',
    `Something listens at ${path} already. Choose another path.`,
  );
}

function removeIfSame(path: string, inode: number): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.ino === inode) rmSync(path, { force: true });
}

/** Listens at a path, in place of a socket file whose listener has died. */
export async function listenAtPath(
  sockets: LocalSockets,
  path: string,
  ownerOnly: boolean,
  accept: (socket: LinkSocket) => void,
): Promise<LinkServer> {
  await removeIfStale(sockets, path);
  const server = await sockets.listen(path, accept);
  if (ownerOnly) chmodSync(path, 0o600);
  const { ino } = lstatSync(path);
  return {
    keepProcessAlive: (wanted) => server.keepProcessAlive(wanted),
    close() {
      removeIfSame(path, ino);
      server.close();
    },
  };
}
