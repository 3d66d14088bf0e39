import test from 'ava';
import { Child, withChildren } from '../dist/child.js';

const failureOf = (script, timeoutMs) =>
  withChildren((children) => {
    const child = new Child('the child', ['sh', '-c', script], { timeoutMs });
    children.push(child);
    return child.death();
  });

test("a failure shows the child's status and what it printed", async (t) => {
  await t.throwsAsync(failureOf('echo no driver >&2; exit 3', 60_000), {
    message: /status 3\n.*\nno driver$/,
  });
});

test('a child that hangs is ended at its deadline', async (t) => {
  await t.throwsAsync(failureOf('exec sleep 1000', 100), { message: /did not finish in 0.1 s/ });
});
