import { type ErrorCode, HawserError } from '../errors.js';
import { describeLink } from '../observe/link-text.js';
import type { LinkAddresses } from '../provider/platform.js';

/** These say something of the caller or its own context, and nothing of the peer. */
const NOT_THE_PEERS: readonly ErrorCode[] = [
  'HAWSER_ABORTED',
  'HAWSER_INVALID_ARGUMENT',
  'HAWSER_OUT_OF_RANGE',
  'HAWSER_CLOSED',
];

/** How messages name one peer. */
export class PeerLabel {
  /** One error may fail many operations, which then share its labelled form too. */
  private readonly labelled = new WeakMap<HawserError, HawserError>();

  constructor(
    readonly id: string,
    readonly name: string | undefined,
    readonly addresses: LinkAddresses | undefined,
  ) {}

  get text(): string {
    return describeLink(this, this.addresses);
  }

  /** Gives the error with the peer named in it. */
  about(error: HawserError): HawserError {
    if (NOT_THE_PEERS.includes(error.code)) return error;
    let known = this.labelled.get(error);
    if (known === undefined) {
      const { code, message, cause } = error;
      known = new HawserError(
        code,
        `${message} The peer is ${this.text}.`,
        cause === undefined ? undefined : { cause },
      );
      this.labelled.set(error, known).set(known, known);
    }
    return known;
  }
}
