import type { Fields } from '../control/fields.js';
import { violation } from '../errors.js';
import type { Access } from '../provider/memory-domain.js';

/** What the owner says of the region behind a key. */
export interface Shape {
  readonly memory: string;
  readonly kind: string;
  /** Of the region, inside its allocation. */
  readonly offset: number;
  readonly byteLength: number;
  readonly allocationBytes: number;
  readonly misalignment: number;
  readonly access: Access;
  /** The same for every key into one piece of memory. An older owner gives none. */
  readonly identity: string | undefined;
  /** Where the allocation starts in that memory. */
  readonly identityOffset: number;
  /** The transports whose agents serve it. */
  readonly agents: readonly unknown[];
}

export function readShape(answer: Fields): Shape {
  const shape: Shape = {
    memory: answer.text('memory'),
    kind: answer.text('kind'),
    offset: answer.size('offset'),
    byteLength: answer.size('byteLength'),
    allocationBytes: answer.size('allocationBytes'),
    misalignment: answer.size('misalignment'),
    access: answer.text('access') === 'read-write' ? 'read-write' : 'read',
    identity: answer.has('identity') ? answer.text('identity', 64) : undefined,
    identityOffset: answer.has('identity') ? answer.size('identityOffset') : 0,
    agents: Array.isArray(answer.raw.agents) ? answer.raw.agents : [],
  };
  if (shape.offset + shape.byteLength <= shape.allocationBytes) return shape;
  throw violation('a region that lies outside its allocation');
}
