import { DONE } from './pacer.js';

/** Wakes everyone who waits, each time that it is raised. */
export class Signal {
  private promise: Promise<void> | undefined = undefined;
  private resolve: (() => void) | undefined = undefined;

  next(): Promise<void> {
    return (this.promise ??= new Promise((resolve) => (this.resolve = resolve)));
  }

  raise(): void {
    const { resolve } = this;
    if (resolve === undefined) return;
    this.promise = this.resolve = undefined;
    resolve();
  }
}

/** Counts work in flight. */
export class Activity {
  count = 0;
  private readonly drained = new Signal();

  enter(): void {
    this.count++;
  }

  leave(): void {
    if (--this.count === 0) this.drained.raise();
  }

  idle(): Promise<void> {
    return this.count === 0 ? DONE : this.drained.next();
  }
}

/** A promise, with the functions that settle it. */
export class Deferred<T = void> {
  resolve!: (value: T) => void;
  reject!: (error: unknown) => void;
  readonly promise = new Promise<T>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });
}
