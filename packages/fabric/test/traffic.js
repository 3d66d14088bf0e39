// Scenarios that run on the fakes and on soft-RoCE.

/**
 * Keeps messages, puts and gets going both ways, and checks every byte. `breakNic` is called amid them,
 * and they go on for some rounds after it. Gives the fallbacks that each side lists.
 */
export async function trafficAcross({ pattern, holds, assert }, link, breakNic, memory = 'host') {
  const { near, far, peer, back } = link;
  const size = 300_000;
  let last = Infinity;
  let round = 0;
  async function transfer(context, toward, owner, side) {
    const remote = await toward.attach(owner.allocate(size, { memory }).export());
    const [source, target] = [0, 1].map(() => context.allocate(size, { memory }));
    for (let seed = 0; seed < 2 || round < last; seed++) {
      const bytes = pattern(`${side} ${seed}`, size);
      await source.write(bytes);
      const put = remote.put(source);
      if (side === 'near' && round++ === 1) last = (await breakNic(), round + 4);
      await put;
      await remote.get(target);
      await holds(target, bytes, `round ${seed} from the ${side} side`);
    }
  }
  async function converse(sender, receiver) {
    for (let first = 0; round < last; first += 20) {
      const numbers = Array.from({ length: 20 }, (_, i) => first + i);
      const sends = numbers.map((number) => sender.send(pattern(number, 5000)));
      for (const number of numbers)
        assert.ok(
          pattern(number, 5000).equals((await receiver.receive()).data),
          `message ${number}`,
        );
      await Promise.all(sends);
    }
  }
  await Promise.all([
    transfer(near, peer, far, 'near'),
    transfer(far, back, near, 'far'),
    converse(peer, back),
    converse(back, peer),
  ]);
  await Promise.all([peer.flush(), back.flush()]);
  return [peer, back].map((each) => each.explain().fallbacks.map(({ occasion }) => occasion));
}

/** Gives the means to read and write a region by its key alone, as a peer that ignores the rules would. */
export async function rawAccess({ hawser, outcome }, { near, peer }, key) {
  const inside = (file) => import(new URL(`../../fabric/dist/${file}.js`, hawser).href);
  const [{ FabricEndpoint }, { planOf }] = await Promise.all(['endpoint', 'chunks'].map(inside));
  const { get } = FabricEndpoint.prototype;
  let seen;
  FabricEndpoint.prototype.get = function (local, source, plan) {
    seen = { connection: this.connection, local, doors: source.doors };
    return get.call(this, local, source, plan);
  };
  const scratch = near.allocate(8);
  const remote = await peer.attach(key);
  await remote.get(scratch);
  FabricEndpoint.prototype.get = get;
  const { connection, local, doors } = seen;
  const lanes = connection.mover.parts.lanes.choose([connection.channel.route.rail], [doors[0]]);
  const plan = planOf({ targetOffset: 0, sourceOffset: 0, byteLength: 8 });
  const attempt = async (write) =>
    (await outcome(() => connection.mover.transfers.start({ write, local, lanes, plan }))).code;
  return { remote, scratch, read: () => attempt(false), write: () => attempt(true) };
}
