// Core's CommonJS dependencies. To `import` one, Node first scans its source for exports, which
// costs as much again as loading it.
import { createRequire } from 'node:module';
import type * as levenshtein from 'fastest-levenshtein';
import type * as tsyringe from 'tsyringe';
import { HawserError } from './errors.js';

function require(name: string): unknown {
  try {
    return createRequire(import.meta.url)(name);
  } catch (cause) {
    // This is the first thing to fail when a bundler has taken in Hawser's code.
    const message = `Hawser cannot load ${name}. If you bundle your program, mark 'hawser' as external. If not, install it again.`;
    throw new HawserError('HAWSER_UNSUPPORTED', message, { cause });
  }
}

require('reflect-metadata');
export const rootContainer = (require('tsyringe') as typeof tsyringe).container;

export function distance(one: string, other: string): number {
  return (require('fastest-levenshtein') as typeof levenshtein).distance(one, other);
}
