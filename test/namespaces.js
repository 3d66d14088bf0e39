// Network namespaces, which stand for hosts. They are removed when this process exits.
import { execFileSync, spawnSync } from 'node:child_process';

const prefix = `hawser-${process.pid}`;
const made = [];

export const ip = (line) => execFileSync('ip', line.split(' '));

/** The start of a command that runs in the namespace. */
export const inside = (name) => ['ip', 'netns', 'exec', name];

/** Why none can be made here, if that is so. */
export const obstacle =
  ['add', 'delete'].some((verb) => spawnSync('ip', ['netns', verb, prefix]).status !== 0) &&
  'needs root and iproute2';

/** Its name ends in a dash and its number, from 1. */
export function makeNamespace() {
  const name = `${prefix}-${made.length + 1}`;
  ip(`netns add ${name}`);
  made.push(name);
  return name;
}

/** Two namespaces, joined by the interface `wire`. `addressOf` is asked for host 1 and host 2. */
export function makeTwoHosts(addressOf = (n) => `10.9.0.${n}/24`) {
  const names = [makeNamespace(), makeNamespace()];
  addLink(names, 'wire', addressOf);
  return names;
}

/** Joins two namespaces by one more interface. */
export function addLink(names, wire, addressOf) {
  ip(`link add ${wire} netns ${names[0]} type veth peer name ${wire} netns ${names[1]}`);
  for (const [i, name] of names.entries()) {
    ip(`-n ${name} address add ${addressOf(i + 1)} dev ${wire}`);
    for (const device of ['lo', wire]) ip(`-n ${name} link set ${device} up`);
  }
  untilRunning(names, wire);
}

/** The kernel may take a second to call a link running, and until then neither Node nor libfabric lists it. */
export function untilRunning(names, wire) {
  for (const name of names) while (!ip(`-n ${name} link show ${wire}`).includes('state UP'));
}

/** How many bytes an interface has sent and received. */
export function carriedBy(name, wire) {
  const [{ stats64 }] = JSON.parse(ip(`-n ${name} -json -stats link show ${wire}`));
  return stats64.rx.bytes + stats64.tx.bytes;
}

const ss = (name, words) =>
  ip(`netns exec ${name} ss -tnH ${words}`).toString().split('\n').filter(Boolean);

/** The TCP connections of a namespace, each as a filter for `reset`. */
export function connectionsOf(name) {
  return ss(name, 'state established').map((line) => {
    const [from, to] = line.trim().split(/\s+/).slice(-2);
    return `src ${from} dst ${to}`;
  });
}

/** Resets those that match, or all, and gives their number. That is 0 if the kernel cannot. */
export function reset(name, filter = '') {
  return ss(name, `--kill state established ${filter}`.trim()).length;
}

process.on('exit', () => {
  for (const name of made) spawnSync('ip', ['netns', 'delete', name]);
});
