import { HawserError } from '../errors.js';
import { type Guard, UNSTOPPABLE } from '../progress/cancellation.js';
import { Activity } from '../progress/waiting.js';
import type { Access } from '../provider/memory-domain.js';
import type { Span } from '../memory/places.js';

export function staleKey(): HawserError {
  return new HawserError(
    'HAWSER_STALE_KEY',
    'This key no longer works: its owner revoked it, freed the region or closed. Ask for a new one.',
  );
}

export function readOnly(): HawserError {
  return new HawserError(
    'HAWSER_ACCESS_DENIED',
    "This key is read-only. The owner can export another with { access: 'read-write' }.",
  );
}

/** Local memory that one peer may reach by requests. */
export class Exposure {
  /** The requests that are being served. */
  readonly requests = new Activity();
  /** A transport may still be reading it for a reply. */
  lent = false;

  constructor(
    readonly span: Span,
    readonly access: Access,
    /** Its address modulo 8. */
    readonly misalignment: number,
    /**
     * For a message that can be withdrawn, the guard of its send. Requests are refused once that is
     * cancelled.
     */
    readonly guard: Guard = UNSTOPPABLE,
  ) {}
}
