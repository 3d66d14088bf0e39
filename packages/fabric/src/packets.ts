/**
 * Before each packet: the receiving endpoint's name (a 4-byte id, then 8 secret bytes), a sequence
 * number, core's word, and the type. With 8 bytes of payload that is what EFA sends inline.
 */
export const Head = { id: 0, secret: 4, sequence: 12, word: 16, type: 20 } as const;
export const NAME_BYTES = 12;
/** What each packet takes beside its payload. */
export const HEAD_BYTES = 24;

/** Our own packets have this type, which is none of core's, and one of these as their word. */
export const OWN_TYPE = 255;
export const Own = { hello: 0, written: 1, noticed: 2 } as const;
