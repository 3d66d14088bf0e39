import { HawserError } from '../errors.js';
import { lengthOf } from '../memory/small-copy.js';
import { Activity } from '../progress/waiting.js';
import type { Layout } from '../transfer/layouts.js';
import { shifted } from '../transfer/plans.js';
import type { DeviceBatcher } from './device-batcher.js';
import type { InlineAccess } from './inline-access.js';

export type Inline = Pick<InlineAccess, 'put' | 'get' | 'atomic'>;
export type Batcher = Pick<DeviceBatcher, 'add'>;

/** A part of an attachment, which can be detached by itself. */
export class RemoteWindow {
  /** Where it starts in the attachment. */
  readonly start: number;
  private readonly operations = new Activity();
  private detached = false;

  constructor(
    private readonly parent: RemoteWindow | undefined,
    private readonly offset: number,
    readonly byteLength: number,
  ) {
    this.start = (parent?.start ?? 0) + offset;
  }

  private get open(): boolean {
    return !this.detached && (this.parent?.open ?? true);
  }

  check(): void {
    if (!this.open) throw new HawserError('HAWSER_CLOSED', 'This remote region has been detached.');
  }

  /** Makes its own fast paths of its parent's, so that those of a whole region test nothing more. */
  narrowInline(inline: Inline): Inline {
    return {
      put: (source, offset) => inline.put(source, this.locate(offset, lengthOf(source))),
      get: (target, offset) => inline.get(target, this.locate(offset, lengthOf(target))),
      atomic: (offset, change) => inline.atomic(this.offset + offset, change),
    };
  }

  narrowBatcher(batcher: Batcher): Batcher {
    return {
      add: (data, offset) => {
        const added = batcher.add(data, this.locate(offset, data.byteLength));
        return added && this.follow(added);
      },
    };
  }

  shift(name: 'put' | 'get', layout: Layout): Layout {
    const [target, source] = name === 'put' ? [this.start, 0] : [0, this.start];
    return { ...layout, plans: layout.plans.map((plan) => shifted(plan, target, source)) };
  }

  /** Makes `detach` wait for an operation. */
  follow<T>(operation: Promise<T>): Promise<T> {
    const leave = (): void => this.operations.leave();
    this.operations.enter();
    operation.then(leave, leave);
    return this.parent?.follow(operation) ?? operation;
  }

  detach(): Promise<void> {
    this.detached = true;
    return this.operations.idle();
  }

  /** The offset in the parent, or else one that every fast path refuses. */
  private locate(offset: number, byteLength: number): number {
    const inside =
      Number.isSafeInteger(offset) && offset >= 0 && offset + byteLength <= this.byteLength;
    return inside && !this.detached ? this.offset + offset : -1;
  }
}
