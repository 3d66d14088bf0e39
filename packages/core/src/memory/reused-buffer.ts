/**
 * A buffer for one use at a time, where faulting in new pages would cost more than the copy into them.
 * It is held weakly, so that an idle process gives the memory back.
 */
export class ReusedBuffer {
  private held: WeakRef<Buffer> | undefined = undefined;

  /** Gives `byteLength` bytes, which the next call may overwrite. */
  take(byteLength: number): Buffer {
    let buffer = this.held?.deref();
    if (buffer === undefined || buffer.length < byteLength)
      this.held = new WeakRef((buffer = Buffer.allocUnsafeSlow(byteLength)));
    return buffer.subarray(0, byteLength);
  }
}
