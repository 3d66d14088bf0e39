import type { HawserError } from '../errors.js';
import type { Guard } from './cancellation.js';
import { Queue } from './queue.js';

/** Work that may have to wait for room. */
export interface Task {
  /** Stops the task, and takes it out of the queue when cancelled. */
  readonly guard: Guard | undefined;
  /** False means that there is no room yet, so it is asked again. */
  attempt(): boolean;
  /** It was cancelled, it threw, or the queue was closed. */
  fail(error: unknown): void;
}

/** Runs tasks in order. One that finds no room holds back the rest until `resume`. */
export class TaskQueue {
  private readonly tasks = new Queue<Task>();
  private readonly listening = new Map<Task, () => void>();
  private running = false;
  private error: HawserError | undefined = undefined;

  get idle(): boolean {
    return this.tasks.first === undefined && this.error === undefined;
  }

  /** Whether any task waits behind the first. */
  get contended(): boolean {
    return this.tasks.first !== this.tasks.last;
  }

  add(task: Task): void {
    if (this.error !== undefined) return task.fail(this.error);
    const { tasks } = this;
    const seat = tasks.push(task);
    if (tasks.first === seat) this.resume();
    if (!seat.taken || task.guard?.cancellable !== true) return;
    const cancel = (error: HawserError): void => {
      if (!seat.taken || (this.running && tasks.first === seat)) return;
      const wasFirst = tasks.first === seat;
      tasks.remove(seat);
      this.listening.delete(task);
      task.fail(error);
      if (wasFirst) this.resume();
    };
    const stop = task.guard.onCancel(cancel);
    if (task.guard.error === undefined) this.listening.set(task, stop);
  }

  resume(): void {
    if (this.running) return;
    this.running = true;
    for (let seat; (seat = this.tasks.first);) {
      const task = seat.item;
      try {
        if (this.error !== undefined) throw this.error;
        task.guard?.check();
        if (!task.attempt()) break;
      } catch (error) {
        task.fail(error);
      }
      this.tasks.remove(seat);
      if (this.listening.size > 0) this.forget(task);
    }
    this.running = false;
  }

  /** Fails the tasks that wait, and all later ones. */
  close(error: HawserError): void {
    this.error ??= error;
    // A task may be the caller, and must return first.
    queueMicrotask(() => this.resume());
  }

  private forget(task: Task): void {
    this.listening.get(task)?.();
    this.listening.delete(task);
  }
}
