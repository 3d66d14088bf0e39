import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import { defineProvider, tokens } from 'hawser/provider';
import { inside, ip, makeNamespace, makeTwoHosts, obstacle } from '../../../../test/namespaces.js';
import { code, folder, opened, pair, warnings } from './pair.js';
import { start } from './program.js';

const isolated = obstacle ? test.skip : test;
const impatient = { settings: { core: { connectTimeout: 100 } } };

async function mute(t, ...place) {
  const server = net.createServer((socket) => socket.on('error', () => {}).unref());
  t.teardown(() => server.close());
  await once(server.listen(...place), 'listening');
  return server;
}

for (const secret of [undefined, 's']) {
  test(`of rivals for a stale socket file one wins, with secret ${secret}`, async (t) => {
    const path = join(folder(t), 'stale.sock');
    const dying = async (open, path) => {
      await (await open()).listen({ path });
      process.kill(process.pid, 'SIGKILL');
    };
    await start(t, dying, path).ended;
    const rivals = await Promise.all([1, 2, 3, 4].map(() => opened(t)));
    const outcomes = await Promise.allSettled(
      rivals.map((each) => each.listen({ path }, { secret })),
    );
    const codes = outcomes.map(({ reason }) => reason?.code);
    t.deepEqual(codes.toSorted(), [...Array(3).fill('HAWSER_NO_RESOURCE'), undefined]);
    const peer = await (await opened(t)).connect({ path }, { secret });
    t.is(peer.id, (await rivals[0].connect(rivals[codes.indexOf(undefined)].address)).id);
  });

  test(`a socket file may lie in a folder of any depth, with secret ${secret}`, async (t) => {
    const deep = join(folder(t), 'x'.repeat(200));
    mkdirSync(deep);
    const [owner, user] = [await opened(t), await opened(t)];
    const path = join(deep, 'y'.repeat(120));
    const listener = await owner.listen({ path }, { secret });
    t.is((await user.connect({ path }, { secret })).id, (await user.connect(listener.address)).id);
    await t.throwsAsync(user.listen({ path }), code('NO_RESOURCE'));
    await listener.close();
    t.deepEqual(readdirSync(deep), []);
  });
}

test('a wait that times out gives the last reason', async (t) => {
  const path = join(folder(t), 'absent.sock');
  const error = await t.throwsAsync(
    (await opened(t)).connect({ path }, { wait: true, timeout: 50 }),
  );
  t.like(error, { ...code('TIMEOUT'), cause: code('UNREACHABLE') });
  t.regex(error.message, /absent\.sock.*ENOENT|absent\.sock.*No such file/i);
});

test('a connect that gets no answer ends, unless the caller says how long to wait', async (t) => {
  const context = await opened(t, impatient);
  const path = join(folder(t), 'mute.sock');
  await mute(t, path);
  const { port } = (await mute(t, 0, '127.0.0.1')).address();
  for (const place of [{ path }, { host: '127.0.0.1', port }]) {
    const message = /no answer within 100 ms.*core\.connectTimeout.*(mute\.sock|127\.0\.0\.1:)/;
    await t.throwsAsync(context.connect(place), { ...code('TIMEOUT'), message });
    await t.throwsAsync(context.connect(place, { timeout: 200 }), { message: /within 200 ms/ });
    await t.throwsAsync(
      context.connect(place, { wait: true, signal: AbortSignal.timeout(200) }),
      code('ABORTED'),
    );
  }
});

test.serial('a provider whose connect never ends is given up, and the peer goes on', async (t) => {
  const iface = {
    capabilities: { packets: { maxBytes: 65536 } },
    cost: { latency: 0.001, bandwidth: 1e9 },
    createEndpoint: () => ({ connect: () => new Promise(() => {}), send: () => true, close() {} }),
  };
  const stuck = defineProvider({
    name: 'stuck',
    register: (container) =>
      container.register(tokens.provider, { useValue: { devices: () => [], open: () => iface } }),
  });
  const seen = warnings(t);
  const [user, owner] = [
    await opened(t, { ...impatient, providers: [stuck], transports: 'stuck,shm' }),
    await opened(t, { ...impatient, providers: [stuck], transports: 'stuck,shm' }),
  ];
  const peer = await user.connect(owner.address, { wait: true });
  await peer.send(Buffer.from('through'));
  t.is(String((await owner.receive()).data), 'through');
  t.regex(seen[0].message, /stuck got no answer within 100 ms/);
});

test('hosts are taken as people write them, and a mistake is named', async (t) => {
  const { user, owner } = await pair(t);
  for (const [listened, dialled] of [
    [' 127.0.0.1\r\n', '[127.0.0.1]'],
    ['*', 'LocalHost'],
  ]) {
    const { port } = await owner.listen({ host: listened, port: 0 }, { secret: 's' });
    await t.notThrowsAsync(user.connect({ host: dialled, port }, { secret: 's' }));
  }
  for (const [host, message] of [
    ['localhost:7000', /has a port in it/],
    ['[::1]:7000', /has a port in it/],
    ['tcp://localhost', /is a URL/],
    ['a,b', /not one name/],
    ['a'.repeat(1e6), /over 255/],
  ]) {
    await t.throwsAsync(user.connect({ host, port: 1 }), { ...code('INVALID_ARGUMENT'), message });
  }
});

async function inNamespace(t, name, program) {
  ip(`-n ${name} link set lo up`);
  const { stdout, stderr } = await start(t, program, undefined, { prefix: inside(name) }).ended;
  t.is(stderr, '');
  return stdout;
}

isolated('tcp.port takes a range, and tcp.host an IPv6 address in brackets', async (t) => {
  const output = await inNamespace(t, makeNamespace(), async (open) => {
    const options = { settings: { tcp: { host: '[::1]', port: '7000 - 7001' } } };
    await Promise.all([open(options), open(options)]);
    await open(options).catch(({ code, message }) => console.log(code, message));
  });
  t.regex(
    output,
    /NO_RESOURCE Could not listen on \[::1\]:7000-7001: every port is taken\. Widen tcp\.port/,
  );
});

isolated('a dial that the kernel joins to itself finds nobody, and frees the port', async (t) => {
  const output = await inNamespace(t, makeNamespace(), async (open) => {
    const { writeFileSync } = await import('node:fs');
    writeFileSync('/proc/sys/net/ipv4/ip_local_port_range', '40004 40004');
    const context = await open();
    const place = { host: '127.0.0.1', port: 40004 };
    await context.connect(place).catch(({ code, message }) => console.log(code, message));
    console.log((await context.listen(place)).port);
    await context.connect({ ...place, port: 9 }).catch(({ message }) => console.log(message));
    await context.close();
  });
  t.regex(output, /UNREACHABLE.*nothing listens there.*\n40004\n.*ip_local_port_range/);
});

isolated('a dial whose packets are dropped ends', async (t) => {
  const [name] = makeTwoHosts();
  ip(`-n ${name} neighbour add 10.9.0.9 lladdr 02:00:00:00:00:09 dev wire`);
  const output = await inNamespace(t, name, async (open) => {
    const context = await open({ settings: { tcp: { handshakeTimeout: 100 } } });
    await context
      .connect({ host: '10.9.0.9', port: 7000 })
      .catch(({ code, message }) => console.log(code, message));
  });
  t.regex(output, /UNREACHABLE.*10\.9\.0\.9:7000: no answer came within 100 ms/);
});

isolated('a host with 1,000 addresses makes an address that another host can use', async (t) => {
  const [crowded, other] = makeTwoHosts();
  const crowd = async (open) => {
    const lines = Array.from(
      { length: 1000 },
      (_, i) => `address add 10.8.${i >> 8}.${i & 255}/32 dev many`,
    );
    const input = [
      'link add many type veth peer name more',
      'link set many up',
      'link set more up',
      ...lines,
    ].join('\n');
    (await import('node:child_process')).execFileSync('ip', ['-batch', '-'], { input });
    const context = await open({ settings: { tcp: { interfaces: '10.8.0.0/16,wire' } } });
    while (!(await import('node:os')).networkInterfaces().many) await new Promise(setImmediate);
    await context.listen({ port: 0 });
    console.log(context.address);
  };
  const { child } = start(t, crowd, undefined, { prefix: inside(crowded) });
  const [address] = await once(child.stdout, 'data');
  const dial = async (open, address) => {
    const context = await open();
    console.log((await context.connect(address)).explain().locality);
    await context.close();
  };
  t.like(await start(t, dial, String(address), { prefix: inside(other) }).ended, {
    stdout: 'remote\n',
    stderr: '',
  });
});
