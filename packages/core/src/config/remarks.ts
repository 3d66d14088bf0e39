import type { Given } from './given.js';
import { misspelt, suggest } from './names.js';

/** Warnings and notes about a configuration that is valid. */
export class Remarks {
  /** Probable mistakes. */
  readonly warnings: string[] = [];
  /** Entries that have no effect on this host, but may on another that shares the file. */
  readonly ignored: string[] = [];

  /**
   * Notes that a provider is not installed. It throws if the name looks like a misspelling of one
   * that is.
   */
  noteAbsent(given: Given, name: string, known: readonly string[]): void {
    const absent = `names '${name}', which is not installed`;
    if (misspelt(name, known)) throw given.error(`${absent}. ${suggest(name, known)}`);
    this.ignored.push(given.say(`${absent}.`));
  }
}
