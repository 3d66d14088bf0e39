// Core's CommonJS dependencies. To `import` one, Node first scans its source for exports, which
// costs as much again as loading it.
import { createRequire } from 'node:module';
import type * as levenshtein from 'fastest-levenshtein';
import type * as tsyringe from 'tsyringe';

const require = createRequire(import.meta.url);

require('reflect-metadata');
export const rootContainer = (require('tsyringe') as typeof tsyringe).container;

export function distance(one: string, other: string): number {
  return (require('fastest-levenshtein') as typeof levenshtein).distance(one, other);
}
