import test from 'ava';
import { prepareSuite } from '../../dist/conformance.js';

export const hawser = new URL('../../dist/index.js', import.meta.url).href;

export const NO_MAPS = 'no transport maps host memory';
export const NO_READS = "no transport reads a peer's memory";

/**
 * Declares a test for each rule of each subject. `skips` has the reasons for which rules may be
 * skipped, so that a transport cannot lose a capability unnoticed. A subject that is `unavailable`
 * gives the reason.
 */
export async function conform(subjects) {
  // Ava takes no more tests once this has yielded after the first.
  const prepared = [];
  for (const [title, { unavailable, skips = [], ...subject }] of Object.entries(subjects)) {
    const suite = unavailable ? undefined : await prepareSuite({ module: hawser, ...subject });
    prepared.push({ title, unavailable, skips, suite });
  }
  for (const each of prepared) declare(each);
}

function declare({ title, unavailable, skips, suite }) {
  if (unavailable) {
    test.serial.skip(`${title}: every rule (${unavailable})`, (t) => t.fail());
    return;
  }
  test.after.always(`${title}: its processes end`, () => suite.close());
  test.serial(`${title}: only the rules that it cannot meet are skipped`, (t) => {
    const reasons = new Set(suite.checks.flatMap(({ skipped }) => skipped ?? []));
    t.deepEqual([...reasons].sort(), skips.toSorted());
  });
  for (const { name, skipped, run } of suite.checks) {
    const body = (t) => t.notThrowsAsync(run);
    if (skipped === undefined) test.serial(`${title}: ${name}`, body);
    else test.serial.skip(`${title}: ${name} (${skipped})`, body);
  }
}
