/** A table's entries differ in every version, so a reply from the wrong one cannot pass. */
export function entry(version: number, index: number): number {
  return (Math.imul(index + 1, 0x9e3779b1) ^ Math.imul(version, 0x85ebca6b)) >>> 0;
}

/** From the primary to a worker, by IPC: the address and the key are secrets. */
export interface Edition {
  readonly version: number;
  readonly address: string;
  readonly key: string;
}

/** From a worker, once it answers from the new edition and has let go of the old. */
export interface Adopted {
  readonly port: number;
  /** Where the table lies in the worker, in decimal. */
  readonly mappedAt: string;
}

/** The body of the reply to `GET /<index>`. */
export interface Reply {
  readonly pid: number;
  readonly version: number;
  readonly value: number;
}
