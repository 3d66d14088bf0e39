import { execFileSync, spawnSync } from 'node:child_process';
import test from 'ava';
import { conform } from './declare.js';

const names = ['origin', 'target'].map((role) => `hawser-conformance-${process.pid}-${role}`);
const ip = (line) => execFileSync('ip', line.split(' '));
const inside = (name, launch) => ({ ...launch, prefix: ['ip', 'netns', 'exec', name] });

function removeNamespaces() {
  for (const name of names) spawnSync('ip', ['netns', 'delete', name]);
}

/** Like `conform`, with each side in a network namespace. The interface between them is `wire`. */
export async function conformBetweenNamespaces(subjects) {
  const possible = names.every((name) => spawnSync('ip', ['netns', 'add', name]).status === 0);
  const apart = (subject) => ({
    ...subject,
    unavailable: subject.unavailable || (!possible && 'needs root and iproute2'),
    listen: { host: '10.9.0.2', port: 0 },
    origin: inside(names[0], subject.origin),
    target: inside(names[1], subject.target),
  });
  try {
    if (!possible && process.env.REQUIRE_LIBFABRIC) throw new Error('No namespace could be made.');
    if (possible) {
      ip(`link add wire netns ${names[0]} type veth peer name wire netns ${names[1]}`);
      for (const [i, name] of names.entries()) {
        ip(`-n ${name} address add 10.9.0.${i + 1}/24 dev wire`);
        for (const device of ['lo', 'wire']) ip(`-n ${name} link set ${device} up`);
      }
    }
    await conform(
      Object.fromEntries(
        Object.entries(subjects).map(([title, subject]) => [title, apart(subject)]),
      ),
    );
  } catch (error) {
    removeNamespaces();
    throw error;
  }
  test.after.always('the namespaces are removed', removeNamespaces);
}
