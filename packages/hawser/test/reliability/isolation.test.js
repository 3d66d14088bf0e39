import { spawnSync } from 'node:child_process';
import test from 'ava';
import { hire } from './actor.js';

const unshare = (...flags) => ['unshare', ...flags, '--fork', '--kill-child'];
const REFUSED = /Cross-memory attach failed: .*not permitted.*Allocate the region/;

const cases = {
  'two unprivileged users': { users: [61_001, 61_002], reason: REFUSED },
  'two PID namespaces': { prefix: unshare('--pid'), reason: /another PID namespace/ },
  'two user namespaces': { prefix: unshare('--user', '--map-root-user'), reason: REFUSED },
};

function obstacle({ users, prefix }) {
  if (users) return process.getuid() !== 0 && 'needs root';
  return spawnSync(prefix[0], [...prefix.slice(1), 'true']).status !== 0 && 'unshare is refused';
}

for (const [name, { users = [], prefix, reason }] of Object.entries(cases)) {
  const title = `${name} map allocated memory, and say why a registered buffer goes by the rings`;
  const skipped = obstacle(cases[name]);
  (skipped ? test.skip : test.serial)(skipped ? `${title} (${skipped})` : title, async (t) => {
    const [owner, user] = [0, 1].map(() => hire(t, 'isolation-side', { prefix }));
    await Promise.all([owner.call('become', users[0]), user.call('become', users[1])]);
    const { warnings, ...counts } = await user.call('use', await owner.call('own'));
    t.deepEqual(counts, { direct: 1, emulated: 1 });
    t.is(warnings.length, 1);
    t.regex(warnings[0], reason);

    const strict = await user.call('use', { ...(await owner.call('own')), strict: true });
    t.is(strict.refused, 1);
    t.regex(strict.message, reason);
  });
}
