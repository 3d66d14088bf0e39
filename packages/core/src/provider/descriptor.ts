/** An open file descriptor. */
export interface Descriptor {
  /** Another hold on the same descriptor, to be closed by itself. */
  share(): Descriptor;
  /** Gives up this hold. */
  close(): void;
}
