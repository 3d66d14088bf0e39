// The ways by which two contexts in this process can reach each other.
import { opened } from '../api/pair.js';

export const ROUTES = ['shm', 'tcp'];

/** `peer` is the user's view of the owner, and `back` the owner's view of the user. */
export async function pairOver(t, transports) {
  const [user, owner] = [await opened(t, { transports }), await opened(t, { transports })];
  const [peer, back] = await Promise.all([user.connect(owner.address), owner.accept()]);
  return { user, owner, peer, back };
}

export const pattern = (length, seed = 0) =>
  Buffer.alloc(length, Buffer.from(Array.from({ length: 251 }, (_, i) => i + seed)));

export function deferred() {
  const ends = {};
  return Object.assign(new Promise((resolve) => (ends.resolve = resolve)), ends);
}
