import { expectBytes } from './pattern.js';

const FORMS = ['buffer', 'allocated', 'registered', 'list', 'device'];

/** Memory in one of the forms that a call takes as `data`. */
export class Store {
  /** With `exportable`, it is a region. */
  constructor(context, device, choice, byteLength, exportable = false) {
    const forms = FORMS.filter((form) => !exportable || (form !== 'buffer' && form !== 'list'));
    this.form = forms[choice % forms.length];
    this.byteLength = byteLength;
    if (this.form === 'allocated' || this.form === 'device') {
      const memory = (this.form === 'device' && device) || 'host';
      this.data = this.region = context.allocate(byteLength, { memory });
      return;
    }
    const bytes = (this.bytes = new Uint8Array(new ArrayBuffer(byteLength)));
    const cut = Math.floor(byteLength / 3);
    if (this.form === 'registered') this.data = this.region = context.register(bytes);
    else this.data = this.form === 'list' ? [bytes.subarray(0, cut), bytes.subarray(cut)] : bytes;
  }

  async fill(bytes) {
    if (this.bytes) this.bytes.set(bytes);
    else await this.region.write(bytes);
    return this;
  }

  /** What an application that reuses it would do. A reader that is still at work meets it soonest from the end. */
  async scribble() {
    const bytes = this.#hostBytes;
    if (bytes === undefined) await this.region.write(new Uint8Array(this.byteLength));
    else bytes.fill(0, bytes.length - (bytes.length >> 4)).fill(0);
  }

  async read() {
    if (this.#hostBytes) return this.#hostBytes;
    const copy = new Uint8Array(this.byteLength);
    await this.region.read(copy);
    return copy;
  }

  async holds(expected, what) {
    expectBytes(await this.read(), expected, `${what} (${this.form})`);
  }

  async free() {
    await this.region?.free();
  }

  get #hostBytes() {
    return this.bytes ?? (this.region.memory === 'host' ? this.region.bytes : undefined);
  }
}
