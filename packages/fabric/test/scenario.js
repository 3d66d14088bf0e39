import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const stage = new URL('stage.js', import.meta.url).href;

/**
 * Runs `body(stage, ...args)` in a process of its own, since a process loads each library once. The
 * body is sent as text, so it sees nothing of its file. Gives its value, the warnings, and the fakes' log.
 */
export async function play({ env = {}, prefix = [], timeout = 90_000 }, body, ...args) {
  const folder = await mkdtemp(join(tmpdir(), 'hawser-fabric-'));
  const script = `import * as stage from ${JSON.stringify(stage)};
    const value = await (${body})(stage, ...${JSON.stringify(args)});
    await stage.finish(value);`;
  const [program, ...rest] = [...prefix, process.execPath, '--input-type=module', '-e', script];
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(HAWSER|FI|NEURON)_/.test(name),
  );
  const files = { FAKE_LOG: join(folder, 'log'), FAKE_FABRIC_CUT: join(folder, 'cut') };
  try {
    const options = {
      env: { ...Object.fromEntries(inherited), ...files, ...env },
      timeout,
      killSignal: 'SIGKILL',
    };
    const { stdout } = await promisify(execFile)(program, rest, options).catch(
      ({ code, signal, stderr }) => {
        throw new Error(`The scenario ended with ${signal ?? code}: ${stderr}`);
      },
    );
    const log = await readFile(files.FAKE_LOG, 'utf8').catch(() => '');
    return { ...JSON.parse(stdout), log: log.split('\n') };
  } finally {
    await rm(folder, { recursive: true });
  }
}
