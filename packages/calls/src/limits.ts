// Both sides hold to these. docs/calls.md lists them.

/** Of one message: its JSON, and the tensors that travel inside it. */
export const MAX_MESSAGE_BYTES = 1 << 20;
export const MAX_DEPTH = 64;
export const MAX_TENSORS = 1024;
export const MAX_DIMENSIONS = 32;
/** Calls in one direction, from when each is made until its handler has let go. */
export const MAX_IN_FLIGHT = 1024;
/** The messages of calls that wait for their turn. */
export const MAX_QUEUED_BYTES = 64 << 20;
