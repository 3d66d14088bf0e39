import test from 'ava';
import { parseSeconds } from '../dist/ucx/output.js';

const HEADING =
  'iterations,50.0_percentile_lat,avg_lat,overall_lat,avg_bw,overall_bw,avg_mr,overall_mr\n';

test('a fast operation is read from its rate', (t) => {
  const row = '1000000,0.071,0.048,0.048,158.91,158.91,20828636,20828636\n';
  t.is(parseSeconds(HEADING + row), 1 / 20828636);
});

test('a slow operation is read from its time', (t) => {
  const row = '  10,0.208,13919.711,13919.711,4597.80,4597.80,72,72\n';
  t.is(parseSeconds(HEADING + row), 13919.711 / 1e6);
});

test('warnings around the result are passed over', (t) => {
  const warning = 'UCX  WARN  CPU affinity is not set (bound to 2 cpus), so expect less\n';
  const row = '10,1.0,2.0,4.0,1.0,1.0,500000,250000\n';
  t.is(parseSeconds(warning + HEADING + warning + row + warning), 4e-6);
});

test('output with no result is an error, not a figure', (t) => {
  for (const output of ['', HEADING, 'UCX  ERROR unsupported memory type\n']) {
    t.throws(() => parseSeconds(output), { message: /no result/ });
  }
});
