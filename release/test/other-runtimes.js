import test from 'ava';
import { expectPromisedOutput } from './programs.js';
import { isOnPath } from './project.js';
import { programs } from './samples.js';

const NODE = [process.execPath];
const RUNTIMES = { bun: ['bun', '--no-install'], deno: ['deno', 'run', '--allow-all'] };

const WITH_TLS = `
  import { open } from 'hawser';
  await open({ settings: { tcp: { tlsKey: 'a'.repeat(64) } } }).catch(({ code }) => console.log(code));
`;

const WITH_WORKER = `
  import { isMainThread, Worker, workerData } from 'node:worker_threads';
  import { open } from 'hawser';

  const context = await open();
  if (isMainThread) {
    const worker = new Worker(new URL(import.meta.url), { workerData: context.address });
    const peer = await context.accept();
    await peer.receive();
    await worker.terminate();
    console.log((await peer.closed).code);
    await context.close();
  } else {
    const peer = await context.connect(workerData);
    await peer.send('here');
    await peer.receive();
  }
`;

/** Connecting and a long copy both have the addon settle a promise. */
const WITH_TIMERS = `
  import { open } from 'hawser';

  const [owner, other] = [await open(), await open()];
  const [peer] = await Promise.all([other.connect(owner.address), owner.accept()]);
  await owner.allocate(16 << 20).write(owner.allocate(16 << 20));
  let timeouts = 0;
  while (timeouts < 100) await peer.receive({ timeout: 2 }).catch(() => timeouts++);
  console.log(timeouts);
  process.exit();
`;

const AS_PES = `
  import { init } from 'hawser/shmem';

  const pe = await init();
  await pe.barrier();
  if (process.argv[2] === 'exit' && pe.rank === 1) pe.exit(7);
  await pe.barrier();
  console.log(pe.rank, pe.size, ['bun', 'deno'].find((name) => name in process.versions));
  await pe.finalize();
`;

/** Where the runtime refuses a transfer, nothing changes. Where it does not, no bytes are wrong. */
const WITH_TRANSFERS = `
  import { HawserError, open } from 'hawser';

  /** Gives the bytes in their new place, if they have moved. */
  function transfer({ buffer }) {
    try {
      const moved = structuredClone(buffer, { transfer: [buffer] });
      return buffer.byteLength === 0 ? new Uint8Array(moved) : undefined;
    } catch {
      // It was refused. The runtimes differ in what they throw.
    }
  }

  const [owner, other] = [await open(), await open()];
  const [peer, accepted] = await Promise.all([other.connect(owner.address), owner.accept()]);
  // Two are read as they come, and two wait in the inbox.
  for (const tag of [0, 0, 0, 0, 1]) await peer.send(Buffer.alloc(200), { tag });
  const messages = [await accepted.receive(), await accepted.receive()];
  await accepted.receive({ tag: 1 });
  messages.push(await accepted.receive(), await accepted.receive());
  for (const at of [0, 2]) transfer(messages[at].data);
  console.log('the other messages have', messages[1].data.length + messages[3].data.length);

  const own = new Uint8Array(1 << 20);
  const remote = await peer.attach(owner.register(own).export());
  const moved = transfer(own);
  const put = remote.put(Buffer.alloc(1 << 20, 9)).then(() => peer.flush());
  const error = await put.catch((error) => error);
  const right = moved ? error instanceof HawserError && !moved.includes(9) : own.at(-1) === 9;
  console.log('the put was', right ? 'right' : 'wrong');
  process.exit();
`;

/** Declares what must work on Bun and on Deno, in a project that has Hawser installed. */
export function expectOtherRuntimes(project) {
  const example = programs.get('README.md');
  for (const [name, runtime] of Object.entries(RUNTIMES)) {
    const declare = isOnPath(name) ? test.serial : test.serial.skip;

    declare(`${name}: the README's example runs, also with Node as either peer`, async (t) => {
      for (const runtimes of [[runtime], [runtime, NODE], [NODE, runtime]]) {
        await expectPromisedOutput(t, project, example, { runtimes });
      }
    });

    async function printedBy(program) {
      project.write('program.mjs', program);
      return (await project.run(['timeout', '60', ...runtime, 'program.mjs'])).stdout;
    }

    declare(`${name}: a TLS key is refused as unsupported`, async (t) => {
      t.is(await printedBy(WITH_TLS), 'HAWSER_UNSUPPORTED\n');
    });

    declare(`${name}: one timeout after another fires`, async (t) => {
      t.is(await printedBy(WITH_TIMERS), '100\n');
    });

    declare(`${name}: transferring a buffer spoils no other memory`, async (t) => {
      t.is(await printedBy(WITH_TRANSFERS), 'the other messages have 400\nthe put was right\n');
    });

    const hawser = [...runtime, 'node_modules/hawser/dist/cli/main.js'];

    declare(`${name}: hawser run starts PEs, and one can end the job`, async (t) => {
      project.write('pe.mjs', AS_PES);
      const job = ['timeout', '60', ...hawser, 'run', '-n', '2', 'pe.mjs'];
      const { stdout } = await project.run(job, { NO_COLOR: '1' });
      t.deepEqual(stdout.trimEnd().split('\n').sort(), [`0 2 ${name}`, `1 2 ${name}`]);
      await t.throwsAsync(project.run([...job, 'exit']), {
        code: 7,
        message: /PE 1 ended the job with status 7/,
      });
    });

    // conda-forge's Bun 1.3 crashes when any worker is terminated, even one without Hawser.
    const withWorkers = name === 'bun' ? test.serial.skip : declare;
    withWorkers(`${name}: a terminated worker's peer is told of the loss`, async (t) => {
      t.is(await printedBy(WITH_WORKER), 'HAWSER_PEER_LOST\n');
    });

    // These rules move small and large views, and end by closing or killing the peer.
    for (const transport of ['shm', 'tcp']) {
      declare(
        `${name}: ${transport} moves the right bytes, and notices a killed peer`,
        async (t) => {
          for (const only of ['mixed lists', 'a killed peer']) {
            const args = ['conformance', transport, '--only', only, '--json'];
            const { passed, failed } = JSON.parse((await project.run([...hawser, ...args])).stdout);
            t.deepEqual({ anyPassed: passed > 0, failed }, { anyPassed: true, failed: 0 });
          }
        },
      );
    }
  }
}
