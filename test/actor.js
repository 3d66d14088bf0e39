import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const program = fileURLToPath(new URL('actor-process.js', import.meta.url));

/** Another process, which runs the exported functions of the module at a URL. */
export class Actor {
  stderr = '';
  #calls = new Map();
  #nextId = 0;

  constructor(
    module,
    { env, prefix = [], flags = [], serialization = 'json', patience = 30_000 } = {},
  ) {
    this.patience = patience;
    const [command, ...args] = [...prefix, process.execPath, ...flags, program, module.href];
    this.child = spawn(command, args, {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'inherit', 'pipe', 'ipc'],
      serialization,
    });
    this.child.stderr.on('data', (text) => (this.stderr = (this.stderr + text).slice(-4000)));
    this.child.on('message', ({ id, ...outcome }) => this.#calls.get(id)(outcome));
    /** The signal or the status. */
    this.ended = new Promise((resolve) => {
      this.child.on('close', (status, signal) => {
        resolve(signal ?? status);
        const error = `The process ended with ${signal ?? status}.`;
        for (const settle of this.#calls.values()) settle({ error });
      });
    });
  }

  /** A call that outlasts the deadline has hung. An error's `cause` is what the function threw. */
  call(name, input, deadline = this.patience) {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle({ error: `It hung for ${deadline} ms.` }), deadline);
      const settle = ({ value, error, cause }) => {
        clearTimeout(timer);
        this.#calls.set(id, () => {});
        if (error === undefined) resolve(value);
        else reject(new Error(`${name}: ${error}\n${this.stderr}`, { cause }));
      };
      this.#calls.set(id, settle);
      this.child.send({ id, name, input }, (error) => {
        if (error) void this.ended.then((how) => settle({ error: `It had ended with ${how}.` }));
      });
    });
  }

  /** Lets it end by itself, as a program does that has nothing left to do. */
  retire() {
    this.child.send('retire');
    return this.ended;
  }

  /** Has it stopped when the test ends. */
  stopWith(t) {
    t.teardown(() => this.stop());
    return this;
  }

  stop() {
    // Behind a prefix that forks, the signal misses Node, which exits when its channel closes.
    if (this.child.connected) this.child.disconnect();
    this.child.kill('SIGKILL');
  }
}
