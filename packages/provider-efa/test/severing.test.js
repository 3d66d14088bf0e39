// A peer or a context is given up while half of a transfer has arrived, on real libfabric.
import { execFileSync } from 'node:child_process';
import ava from 'ava';
import { inside, ip, makeNamespace, obstacle } from '../../../test/namespaces.js';
import { libraries, standIn } from '../../fabric/test/libraries.js';
import { play } from '../../fabric/test/scenario.js';

/** A host whose loopback takes a second for 1 MiB. */
function slowHost() {
  const name = makeNamespace();
  ip(`-n ${name} link set lo mtu 1500 up`);
  execFileSync(
    'tc',
    `-n ${name} qdisc add dev lo root tbf rate 8mbit burst 4k limit 4m`.split(' '),
  );
  return inside(name);
}

async function giveUpMidway({ open, pair, sleep, outcome, assert }, options) {
  const size = 1 << 20;
  const codes = [];
  for (const operation of ['put', 'get']) {
    for (const closing of ['peer', 'context']) {
      const { near, far, peer, back } = await pair(options);
      const [context, link] = operation === 'put' ? [far, back] : [near, peer];
      const bystander = await (await open(options)).connect(context.address);
      const served = await context.accept();
      const [from, to] = [Buffer.alloc(size, 1), Buffer.alloc(size)];
      const target = context.register(to);
      const source = (context === far ? near : far).register(from);
      const [local, owned] = operation === 'put' ? [source, target] : [target, source];
      const remote = await peer.attach(owned.export());
      const moved = outcome(() => remote[operation](local));
      while (to[0] === 0) await sleep(1);

      await outcome(() =>
        (closing === 'peer' ? link : context).close({ signal: AbortSignal.abort() }),
      );
      codes.push((await moved).code);
      await target.free();
      assert.equal(to.at(-1), 0, 'the transfer was not cut short');
      to.fill(0);
      await sleep(30);
      assert.ok(!to.includes(1), `a dead ${operation} wrote to memory that was handed back`);
      if (closing === 'peer') await Promise.all([bystander.send(Buffer.of(1)), served.receive()]);
    }
  }
  return codes;
}

for (const { name, unavailable, env } of Object.values(libraries)) {
  const reason = unavailable || obstacle;
  const test = reason ? (title, body) => ava.skip(`${title} (${reason})`, body) : ava;
  test(`on ${name}, a half-arrived transfer that is given up harms nothing`, async (t) => {
    const { value } = await play({ env, prefix: slowHost() }, giveUpMidway, standIn());
    t.is(value.length, 4);
    t.false(value.includes('ok'));
  });
}
