/** The receiver's one IPC message. An address and a key are secrets, and anyone can read argv. */
export type Invitation = { address: string; key: string } | { error: string };

/** The tags of the sender's requests. The receiver answers each under the same tag. */
export const HASH = 1;
export const CLEAR = 2;
