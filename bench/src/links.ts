// Two network namespaces, which stand for hosts, joined by links of a limited rate.
import { execFileSync, spawnSync } from 'node:child_process';

export const LINK_RATE = '200mbit';

const names = {
  sender: `hawser-bench-${process.pid}-1`,
  receiver: `hawser-bench-${process.pid}-2`,
};

function run(line: string): void {
  const [program = '', ...args] = line.split(' ');
  execFileSync(program, args, { stdio: 'pipe' });
}

function remove(): void {
  for (const name of Object.values(names)) spawnSync('ip', ['netns', 'delete', name]);
  process.off('exit', remove);
}

/** `work` is given the start of the command that runs each side on its host. */
export async function withLinks<T>(
  count: number,
  work: (prefix: (role: keyof typeof names) => string[]) => Promise<T>,
): Promise<T> {
  process.on('exit', remove);
  try {
    for (const name of Object.values(names)) run(`ip netns add ${name}`);
    for (let link = 0; link < count; link++) {
      const wire = `wire${link}`;
      run(
        `ip link add ${wire} netns ${names.sender} type veth peer ${wire} netns ${names.receiver}`,
      );
      for (const [i, name] of Object.values(names).entries()) {
        run(`ip -n ${name} address add 10.9.${link}.${i + 1}/24 dev ${wire}`);
        run(`ip -n ${name} link set ${wire} up`);
        run(
          `tc -n ${name} qdisc add dev ${wire} root tbf rate ${LINK_RATE} burst 128k latency 50ms`,
        );
      }
    }
    for (const name of Object.values(names)) {
      // The kernel may take a second to call a link running, and until then Node does not list it.
      const show = (): string => execFileSync('ip', ['-n', name, 'link'], { encoding: 'utf8' });
      while (show().split('state UP').length <= count);
    }
    return await work((role) => ['ip', 'netns', 'exec', names[role]]);
  } finally {
    remove();
  }
}

export function whyNoLinks(): string | undefined {
  const works = spawnSync('ip', ['netns', 'add', names.sender]).status === 0;
  remove();
  return works && spawnSync('tc', ['-V']).status === 0
    ? undefined
    : 'Links need root and iproute2.';
}
