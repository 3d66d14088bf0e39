import { Operation } from '../connection/operation.js';
import { toHawserError } from '../errors.js';
import type { DeviceBlock } from '../memory/block.js';
import { Region, toSpan } from '../memory/region.js';
import { DONE } from '../progress/pacer.js';
import type { Plan } from '../provider/plan.js';
import { contiguous } from '../transfer/plans.js';
import type { Attachment } from './attachment.js';
import type { Way } from './ways.js';

/** A longer transfer costs more than its own record does, and should not wait for others. */
const MAX_BYTES = 1 << 20;
const MAX_PIECES = 16_384;

interface Bundle {
  readonly operation: Operation<void>;
  readonly way: Way;
  readonly plans: Plan[];
  /** The scheduler's count when it was made. */
  readonly barriers: number;
}

/**
 * Makes one operation, with one promise, of the plain puts or gets that a stretch of code issues on
 * one block of device memory, where the transport takes ranges. Like `Shortcut`, it answers
 * `undefined` unless all is plainly in order.
 */
export class Bundler {
  /** Those that have not started. */
  private readonly open = new Map<DeviceBlock, Bundle>();

  constructor(
    private readonly attachment: Attachment,
    private readonly name: 'put' | 'get',
  ) {}

  add(data: unknown, offset: number): Promise<void> | undefined {
    if (!(data instanceof Region) || data.place.sort !== 'device') return undefined;
    if (!this.admits(data, offset)) return undefined;
    const { attachment, name } = this;
    const { place, byteLength } = data;
    let bundle = this.open.get(place);
    const sameSize = bundle?.plans[0]!.pieceBytes === byteLength;
    const way = sameSize ? bundle!.way : attachment.way(name, place.kind, byteLength);
    if (way.place.sort !== 'port' || !way.place.takesRanges?.(place)) return undefined;
    const plan =
      name === 'put'
        ? contiguous(offset, data.offset, byteLength)
        : contiguous(data.offset, offset, byteLength);
    if (bundle?.way === way && this.hasRoom(bundle)) bundle.plans.push(plan);
    else this.open.set(place, (bundle = this.begin(place, way, plan)));
    return bundle.operation.result.promise;
  }

  private admits(data: Region, offset: number): boolean {
    const { shape, refusal } = this.attachment;
    const { byteLength } = data;
    try {
      toSpan(data, this.name === 'get');
    } catch {
      return false;
    }
    return (
      byteLength > 0 &&
      byteLength <= MAX_BYTES &&
      Number.isSafeInteger(offset) &&
      offset >= 0 &&
      offset + byteLength <= shape.byteLength &&
      refusal === undefined &&
      (this.name === 'get' || shape.access === 'read-write')
    );
  }

  private hasRoom({ operation, plans, barriers }: Bundle): boolean {
    const { scheduler } = this.attachment.connection;
    return barriers === scheduler.barriers && plans.length < MAX_PIECES && !operation.settled;
  }

  private begin(place: DeviceBlock, planned: Way, first: Plan): Bundle {
    const { attachment, name } = this;
    const { connection } = attachment;
    const plans = [first];
    const held = [place, attachment.transfers];
    const operation: Operation<void> = new Operation(
      connection,
      name,
      undefined,
      held,
      async () => {
        await DONE;
        if (this.open.get(place)?.operation === operation) this.open.delete(place);
        const way = await attachment
          .move(name, planned, { place, offset: 0 }, plans, operation)
          .catch((cause: unknown) => {
            const error = toHawserError(cause, 'HAWSER_PEER_LOST', name);
            // The scheduler counts one of them.
            for (let i = 1; i < plans.length; i++) operation.ledger!.failed(name, error);
            throw error;
          });
        if (name === 'put' && way.direct) connection.board.wakeWatcher();
        for (let i = 0; i < plans.length; i++) way.tally.count(plans[i]!.pieceBytes);
      },
    );
    operation.ledger = planned.path.ledger;
    void connection.scheduler.submit(operation);
    return { operation, way: planned, plans, barriers: connection.scheduler.barriers };
  }
}
