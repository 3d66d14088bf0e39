import { types } from 'node:util';

/** Beyond this, a call's own cost is small beside that of its pages. */
const MAX_PAGES = 1024;

/** A private copy of a caller's page indices. Those of a KV cache are the same for each layer. */
export class PageMemo {
  pages: Uint32Array = new Uint32Array(0);
  /** How many pages the memory must hold. */
  extent = 0;

  /** Makes `pages` equal to these, if they are a short list. Earlier copies stay as they were. */
  take(given: unknown): boolean {
    if (!types.isUint32Array(given)) return false;
    const { length } = given;
    if (length === 0 || length > MAX_PAGES) return false;
    let same = 0;
    const known = this.pages;
    if (known.length === length) while (same < length && known[same] === given[same]) same++;
    if (same === length) return true;
    const pages = (this.pages = new Uint32Array(given));
    let highest = 0;
    for (let i = 0; i < pages.length; i++) if (pages[i]! > highest) highest = pages[i]!;
    this.extent = highest + 1;
    return true;
  }
}
