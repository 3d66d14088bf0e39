import assert from 'node:assert/strict';

const range = (length, at = (i) => i) => Array.from({ length }, (_, i) => at(i));
const membersOf = (team, pe) => range(team.size, (rank) => team.translate(rank, pe));

export const scenarios = {
  async 'a split in two dimensions gives each PE its row and its column'(pe) {
    const sum = await pe.allocate(Int32Array, 1);
    for (const width of [1, 2, pe.size + 1]) {
      const { x, y } = await pe.split2d(width);
      const row = (rank) => Math.floor(rank / width);
      assert.deepEqual(
        membersOf(x, pe),
        range(pe.size).filter((rank) => row(rank) === row(pe.rank)),
      );
      assert.deepEqual(
        membersOf(y, pe),
        range(pe.size).filter((rank) => rank % width === pe.rank % width),
      );
      assert.deepEqual([x.rank, y.rank], [pe.rank % width, row(pe.rank)]);
      for (const team of [x, y]) {
        await team.reduce(sum, Int32Array.of(pe.rank), 'sum');
        assert.equal(
          sum[0],
          membersOf(team, pe).reduce((a, b) => a + b),
        );
      }
    }
    await assert.rejects(pe.split2d(0), { code: 'HAWSER_INVALID_ARGUMENT' });
  },

  async 'the shared team is the PEs whose memory can be mapped'(pe) {
    const array = await pe.allocate(Int32Array, 1);
    const shared = await pe.splitShared();
    const mapped = await Promise.all(range(pe.size, (rank) => pe.map(array, rank)));
    assert.deepEqual(
      membersOf(shared, pe),
      range(pe.size).filter((rank) => rank === pe.rank || mapped[rank]),
    );
    await shared.barrier();
  },

  async 'a destroyed team finishes its calls, and refuses more'(pe) {
    const array = await pe.allocate(Int32Array, 1);
    const team = await pe.split({ start: 0, size: pe.size });
    const reduced = team.reduce(array, Int32Array.of(1), 'sum');
    await team.destroy();
    assert.equal(array[0], pe.size);
    await reduced;
    for (const call of [team.barrier(), team.broadcast(array, array, 0), team.split2d(1)]) {
      await assert.rejects(call, { code: 'HAWSER_CLOSED' });
    }
    await assert.rejects(pe.destroy(), { code: 'HAWSER_INVALID_ARGUMENT' });
  },

  async 'a strided all-to-all moves only the elements on its strides'(pe) {
    for (const count of [0, 2, 700]) {
      const length = count * pe.size;
      const dest = (await pe.allocate(Float64Array, 2 * length)).fill(-1);
      const source = Float64Array.from(range(3 * length, (i) => pe.rank * 1e6 + i));
      await pe.allToAllStrided(dest, source, 2, 3, count);
      const at = (i) => Math.floor(i / count) * 1e6 + 3 * (pe.rank * count + (i % count));
      assert.deepEqual(
        [...dest],
        range(2 * length, (i) => (i % 2 ? -1 : at(i / 2))),
      );
      for (const strides of [
        [2, 1, length + 2],
        [1, 3 * length + 1, 2],
      ]) {
        await assert.rejects(pe.allToAllStrided(dest, source, ...strides), {
          code: 'HAWSER_OUT_OF_RANGE',
        });
      }
    }
  },

  async 'tests of several elements answer at once'(pe) {
    const array = await pe.allocate(Int32Array, 4);
    array.set([0, 5, 0, 5]);
    assert.deepEqual(pe.testSome(array, '==', 5), [1, 3]);
    assert.deepEqual([pe.testAny(array, '>', 0), pe.testAny(array, '>', 0)].sort(), [1, 3]);
    assert.equal(pe.testAny(array, '>', 5), -1);
    assert.equal(pe.testAll(array, '==', 5), false);
    assert.equal(pe.testAll(array, '==', [0, 5, 0, 5]), true);
    assert.equal(pe.testAll(array, '==', 5, { exclude: [1, 0, 1, 0] }), true);
    const none = [array, '==', 5, { exclude: [1, 1, 1, 1] }];
    assert.deepEqual(
      [pe.testAll(...none), pe.testAny(...none), pe.testSome(...none)],
      [true, -1, []],
    );
    assert.throws(() => pe.testAll(new Int32Array(1), '==', 0), { code: 'HAWSER_NOT_SYMMETRIC' });
  },

  async 'a PE explains its routes, and lists the collective that it is in'(pe) {
    const other = (pe.rank + 1) % pe.size;
    assert.match(
      String(await pe.explain(other)),
      new RegExp(`^Peer 'PE (\\d+ to PE ${other}|${other} to PE \\d+)'`),
    );
    if (pe.size === 1) return;
    const listed = async (name, ...args) => {
      if (pe.rank === 1) await pe.receive(0);
      const call = pe[name](...args);
      if (pe.rank === 0) {
        assert.equal(pe.pending()[0].operation, name);
        await pe.send(Uint8Array.of(1), 1);
      }
      return call;
    };
    await listed('barrier');
    await listed('free', await listed('allocate', Int32Array, 1));
  },

  async 'a barrier that times out names the PE that it waited for'(pe) {
    if (pe.size === 1) return;
    const last = pe.size - 1;
    if (pe.rank === last) await pe.receive(0);
    if (pe.rank !== 0) return pe.barrier();
    const message = new RegExp(
      `It waited for PEs? [\\d, -]*${last}, which|and PEs? [\\d, -]*${last}, which`,
    );
    await assert.rejects(pe.barrier({ timeout: 300 }), { code: 'HAWSER_TIMEOUT', message });
    await pe.send(Uint8Array.of(1), last);
  },
};
