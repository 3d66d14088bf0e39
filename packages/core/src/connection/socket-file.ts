import { chmodSync, linkSync, lstatSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { HawserError, invalid } from '../errors.js';
import type { LinkServer, LinkSocket, LocalSockets } from '../provider/platform.js';
import { MAX_PATH_BYTES } from './meeting-place.js';

type Accept = (socket: LinkSocket) => void;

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
  throw taken(path);
}

function taken(path: string): HawserError {
  const message = `Something listens at ${path} already. Choose another path.`;
  return new HawserError('HAWSER_NO_RESOURCE', message);
}

function removeIfSame(path: string, inode: number): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.ino === inode) rmSync(path, { force: true });
}

/** A new socket file's mode is up to the umask, so it starts in a folder that nobody else can enter. */
async function listenPrivately(
  sockets: LocalSockets,
  path: string,
  accept: Accept,
): Promise<LinkServer> {
  const folders = [mkdtempSync(join(dirname(path), '.'))];
  let server: LinkServer | undefined;
  try {
    let hidden = join(folders[0]!, 's');
    if (Buffer.byteLength(hidden) > MAX_PATH_BYTES) {
      folders.unshift(mkdtempSync(join(tmpdir(), 'hawser-')));
      symlinkSync(folders[1]!, join(folders[0]!, 'f'));
      hidden = join(folders[0]!, 'f', 's');
    }
    server = await sockets.listen(hidden, accept);
    chmodSync(hidden, 0o600);
    // A rename would replace a listener that has come meanwhile.
    linkSync(hidden, path);
    return server;
  } catch (error) {
    server?.close();
    throw codeOf(error) === 'EEXIST' ? taken(path) : error;
  } finally {
    for (const folder of folders) rmSync(folder, { recursive: true });
  }
}

/** Listens at a path, in place of a socket file whose listener has died. */
export async function listenAtPath(
  sockets: LocalSockets,
  path: string,
  ownerOnly: boolean,
  accept: Accept,
): Promise<LinkServer> {
  await removeIfStale(sockets, path);
  const server = await (ownerOnly
    ? listenPrivately(sockets, path, accept)
    : sockets.listen(path, accept));
  const { ino } = lstatSync(path);
  return {
    keepProcessAlive: (wanted) => server.keepProcessAlive(wanted),
    close() {
      removeIfSame(path, ino);
      server.close();
    },
  };
}
