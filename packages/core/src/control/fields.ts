import { HawserError, isErrorCode, violation } from '../errors.js';
import { toCount, toFields, toText } from '../provider/peer-values.js';

/** A peer's error is repeated in ours, which must still fit a frame. */
const MAX_ERROR_LENGTH = 4096;

/** A JSON object from a peer, whose fields are checked as they are read. */
export class Fields {
  readonly raw: Readonly<Record<string, unknown>>;

  constructor(value: unknown) {
    this.raw = toFields(value);
  }

  static parse(bytes: Buffer): Fields {
    try {
      return new Fields(JSON.parse(bytes.toString()));
    } catch {
      throw violation('a malformed control message');
    }
  }

  has(name: string): boolean {
    return Object.hasOwn(this.raw, name);
  }

  size(name: string, min = 0): number {
    return toCount(this.raw[name], name, min);
  }

  text(name: string, maxLength = Infinity): string {
    return toText(this.raw[name], name, maxLength);
  }

  fields(name: string): Fields {
    return new Fields(this.raw[name]);
  }

  /** The counterpart of `errorFields`. */
  error(name: string): HawserError {
    const error = this.fields(name);
    const code = error.text('code');
    const message = error.text('message').slice(0, MAX_ERROR_LENGTH);
    return new HawserError(isErrorCode(code) ? code : 'HAWSER_PROTOCOL', message);
  }
}

export function errorFields({ code, message }: HawserError): { code: string; message: string } {
  return { code, message };
}
