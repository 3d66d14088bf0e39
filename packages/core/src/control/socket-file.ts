import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdtempSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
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
  const folder = mkdtempSync(`${dirname(path)}/.`);
  let hidden = join(folder, 's');
  let shortcut: string | undefined;
  let server: LinkServer | undefined;
  try {
    if (Buffer.byteLength(hidden) > MAX_PATH_BYTES) {
      const name = join(tmpdir(), `hawser-${randomUUID()}`);
      symlinkSync(folder, name);
      hidden = join((shortcut = name), 's');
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
    // A recursive removal needs a descriptor, and the socket may have taken the last.
    if (shortcut !== undefined) unlinkSync(shortcut);
    rmSync(join(folder, 's'), { force: true });
    rmdirSync(folder);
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
