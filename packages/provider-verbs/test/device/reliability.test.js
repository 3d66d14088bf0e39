import { join } from 'node:path';
import { folder } from '../../../../test/folder.js';
import { Chaos } from '../../../hawser/test/reliability/chaos.js';
import { firstSeed } from '../../../hawser/test/reliability/effort.js';
import { PATIENCE, subjects } from './subjects.js';

const module = new URL('../../../hawser/dist/index.js', import.meta.url).href;
// So many in a row meet every kind of fault.
const ROUNDS = 15;

for (const { test, env } of subjects) {
  test('peers fail at random moments, and no byte is wrong', async (t) => {
    const subject = { module, options: { transports: 'verbs' }, env, patience: PATIENCE };
    const chaos = new Chaos(subject, { path: join(folder(t), 'socket') });
    t.teardown(() => chaos.stop());
    for (let seed = firstSeed; seed < firstSeed + ROUNDS; seed++) await chaos.round(seed);
    t.log(JSON.stringify(chaos.summary));
    t.true(chaos.summary.steps > ROUNDS);
  });
}
