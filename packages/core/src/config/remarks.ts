import type { Given } from './given.js';
import { misspelt, suggest } from './names.js';

/** What is worth saying about a configuration that works. */
export class Remarks {
  /** Probable mistakes. */
  readonly warnings: string[] = [];
  /** What has no effect on this host, and may have on another that shares the file. */
  readonly ignored: string[] = [];

  /** Lets a provider that is not installed go by, unless its name is a slip for one that is. */
  passOver(given: Given, name: string, known: readonly string[]): void {
    const absent = `names '${name}', which is not installed`;
    if (misspelt(name, known)) throw given.error(`${absent}. ${suggest(name, known)}`);
    this.ignored.push(given.say(`${absent}.`));
  }
}
