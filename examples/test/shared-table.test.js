import test from 'ava';
import { runExample } from './run-example.js';

test('workers share one copy of a table, and answer rightly while it is replaced', async (t) => {
  const { status, stdout, stderr, leftBehind } = await runExample('shared-table/primary.js');
  t.is(status, 0, stderr);
  t.regex(stdout, /^Version 4 is live/m);
  t.regex(stdout, /^[1-9]\d* replies, 0 wrong/m);
  t.is(stdout.match(/Rss 128\.0 MiB, Pss 32\.0 MiB/g)?.length, 4);
  t.false(leftBehind);
});
