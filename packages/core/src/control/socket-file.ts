import { randomBytes } from 'node:crypto';
import {
  type BigIntStats,
  chmodSync,
  closeSync,
  linkSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { HawserError, invalid } from '../errors.js';
import type { LinkServer, LinkSocket, LocalSockets } from '../provider/platform.js';

type Accept = (socket: LinkSocket) => void;

/** What a socket's address has room for. */
const MAX_NAME_BYTES = 107;
/** Opens a file of any type, only to refer to it. Node does not name this flag. */
const O_PATH = 0o10000000;
/** A claim is held for three system calls, so one of this age was left by a process that died. */
const ABANDONED_MS = 5000;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;
const look = (path: string): BigIntStats | undefined =>
  lstatSync(path, { bigint: true, throwIfNoEntry: false });
/** A new file may get the inode of one that was just removed. */
const identity = (file: BigIntStats | undefined): string =>
  file === undefined ? '' : `${file.ino}-${file.mtimeNs}`;

/** Gives `use` a name for `path` that fits a socket's address with `suffix` after it. */
async function shortened<T>(
  path: string,
  suffix: string,
  use: (name: string) => Promise<T>,
): Promise<T> {
  if (path.startsWith('\0') || Buffer.byteLength(path + suffix) <= MAX_NAME_BYTES) {
    return use(path + suffix);
  }
  const descriptor = openSync(path, O_PATH);
  try {
    return await use(`/proc/self/fd/${descriptor}${suffix}`);
  } finally {
    closeSync(descriptor);
  }
}

export function connectToPath(sockets: LocalSockets, path: string): Promise<LinkSocket> {
  return shortened(path, '', (name) => sockets.connect(name));
}

function taken(path: string): HawserError {
  const message = `Something listens at ${path} already. Choose another path.`;
  return new HawserError('HAWSER_NO_RESOURCE', message);
}

function removeIfSame(path: string, file: string): void {
  if (identity(look(path)) === file) rmSync(path, { force: true });
}

/** Only one process may check and remove a stale file, or another could remove its successor. */
function removeUnderClaim(path: string, file: string): void {
  const claim = join(dirname(path), `.hawser-${file}`);
  try {
    mkdirSync(claim);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    const since = Number(look(claim)?.mtimeMs ?? Date.now());
    if (Date.now() - since < ABANDONED_MS) throw taken(path);
  }
  try {
    removeIfSame(path, file);
  } finally {
    rmdirSync(claim);
  }
}

async function removeIfStale(sockets: LocalSockets, path: string): Promise<void> {
  const found = look(path);
  if (found === undefined) return;
  if (!found.isSocket()) throw invalid(`${path} exists and is not a socket, so it was left alone.`);
  try {
    (await connectToPath(sockets, path)).destroy();
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ECONNREFUSED') removeUnderClaim(path, identity(found));
    if (code === 'ECONNREFUSED' || code === 'ENOENT') return;
    // EAGAIN is a listener whose backlog is full.
    if (code !== 'EAGAIN') throw error;
  }
  throw taken(path);
}

/**
 * Listens at a path, in place of a socket file whose listener has died. The socket starts in a folder
 * that nobody else can enter, so it has its mode, and does not look stale, when it appears at the path.
 */
export async function listenAtPath(
  sockets: LocalSockets,
  path: string,
  ownerOnly: boolean,
  accept: Accept,
): Promise<LinkServer> {
  await removeIfStale(sockets, path);
  const folder = mkdtempSync(`${dirname(path)}/.`);
  // Node removes this name when its server closes, by when a descriptor's number means another folder.
  const name = `/${randomBytes(6).toString('hex')}`;
  const hidden = folder + name;
  let server: LinkServer | undefined;
  try {
    const listening = (server = await shortened(folder, name, (at) => sockets.listen(at, accept)));
    if (ownerOnly) chmodSync(hidden, 0o600);
    const file = identity(look(hidden));
    // A rename would replace a listener that has come meanwhile.
    linkSync(hidden, path);
    return {
      keepProcessAlive: (wanted) => listening.keepProcessAlive(wanted),
      close() {
        removeIfSame(path, file);
        listening.close();
      },
    };
  } catch (error) {
    server?.close();
    throw codeOf(error) === 'EEXIST' ? taken(path) : error;
  } finally {
    // A recursive removal needs a descriptor, and the socket may have taken the last.
    rmSync(hidden, { force: true });
    rmdirSync(folder);
  }
}
