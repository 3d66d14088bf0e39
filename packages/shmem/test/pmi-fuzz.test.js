import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { Duplex, PassThrough } from 'node:stream';
import test from 'ava';
import fc from 'fast-check';
import { HawserError } from '@hawser/core';
import { edits, forAll, mangle } from '../../core/test/fuzzing.js';
import { joinPmi } from '../dist/launchers/pmi.js';
import { fromParts, onLines } from '../dist/launchers/pmi-wire.js';
import { PmiServer } from '../dist/run/pmi-server.js';

const VALUE = 'an address, which holds a secret. '.repeat(30);
const TURNS = 9;
const same = (line) => line;

/** Stays a line, since a launcher that stops in the middle of one is only slow. */
const spoiling = (turn, changes) => (line, at) =>
  at === turn ? `${mangle(line.subarray(0, -1), changes).toString('latin1')}\n` : line;

/** The two ends of a stream in memory, each with a change to the lines that it writes. */
function wire(...spoilers) {
  const ends = spoilers.map((spoil, side) => {
    let turn = 0;
    const write = (line, _encoding, done) => {
      process.nextTick(() => ends[1 - side].push(spoil(line, turn++)));
      done();
    };
    const end = new Duplex({ read() {}, write }).on('close', () => ends[1 - side].destroy());
    return Object.assign(end, { ref: () => end, unref: () => end });
  });
  return ends;
}

/** A job of one PE under our own launcher. It gives the value that the PE got back. */
async function play(requests, replies) {
  const [ours, theirs] = wire(requests, replies);
  new PmiServer(1, { abort: () => theirs.destroy(), change() {} }).serve(0, theirs);
  const [{ Socket }, { fstatSync }] = [net, fs];
  net.Socket = function () {
    return ours;
  };
  fs.fstatSync = () => ({ isSocket: () => true });
  syncBuiltinESMExports();
  const joining = joinPmi({ PMI_FD: '3', PMI_RANK: '0', PMI_SIZE: '1' });
  [net.Socket, fs.fstatSync] = [Socket, fstatSync];
  syncBuiltinESMExports();
  const launcher = await joining;
  await launcher.publish(VALUE);
  await launcher.fence();
  const value = await launcher.lookUp(0);
  await launcher.finish();
  return value;
}

for (const [side, name] of ['request', 'reply'].entries()) {
  test.serial(
    `a mangled ${name} ends in a value or a HawserError, which tells no value`,
    async (t) => {
      t.is(await play(same, same), VALUE);
      const seen = new Set();
      await forAll(500, fc.tuple(fc.nat(TURNS - 1), edits), async ([turn, changes]) => {
        const spoilers = [same, same].with(side, spoiling(turn, changes));
        const outcome = await play(...spoilers).catch((error) => error);
        seen.add(typeof outcome);
        if (typeof outcome === 'string') return;
        assert(outcome instanceof HawserError, outcome);
        assert.doesNotMatch(outcome.message, /\w{40}/);
      });
      t.is(seen.size, 2);
    },
  );
}

test.serial('a launcher whose values could hold nothing is refused', async (t) => {
  for (const limit of ['9', '-1', 'many', '']) {
    const replies = (line) => line.toString().replace('vallen_max=1024', `vallen_max=${limit}`);
    await t.throwsAsync(play(same, replies), { code: 'HAWSER_UNREACHABLE', message: /values/ });
  }
});

test('a value with no count, or one of over 4,096 parts, is refused at its first part', async (t) => {
  for (const first of ['', 'text', '0.a', '4097.a', 'Infinity.a', '1e3.a']) {
    const part = (index) => (index === 0 ? first : t.fail());
    await t.throwsAsync(fromParts(part), { code: 'HAWSER_PROTOCOL' });
  }
});

test('a line has at most 64 KiB', async (t) => {
  const [stream, lines] = [new PassThrough(), []];
  onLines(stream, (fields) => lines.push(fields));
  stream.write(`${'x'.repeat(65_530)} cmd=a\n`);
  stream.write('x'.repeat(65_537));
  await once(stream, 'close');
  t.deepEqual(lines, [{ cmd: 'a' }]);
});
