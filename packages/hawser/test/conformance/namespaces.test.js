import { execFileSync, spawnSync } from 'node:child_process';
import test from 'ava';
import { conform, NO_MAPS, NO_READS } from './declare.js';

const names = ['origin', 'target'].map((role) => `hawser-conformance-${process.pid}-${role}`);
const ip = (line) => execFileSync('ip', line.split(' '));
const inside = (name) => ({ prefix: ['ip', 'netns', 'exec', name] });

function removeNamespaces() {
  for (const name of names) spawnSync('ip', ['netns', 'delete', name]);
}

const possible = names.every((name) => spawnSync('ip', ['netns', 'add', name]).status === 0);
try {
  if (possible) {
    ip(`link add wire netns ${names[0]} type veth peer name wire netns ${names[1]}`);
    for (const [i, name] of names.entries()) {
      ip(`-n ${name} address add 10.9.0.${i + 1}/24 dev wire`);
      for (const device of ['lo', 'wire']) ip(`-n ${name} link set ${device} up`);
    }
  }
  await conform({
    'tcp between two network namespaces': {
      unavailable: !possible && 'needs root and iproute2',
      transport: 'tcp',
      listen: { host: '10.9.0.2', port: 0 },
      origin: inside(names[0]),
      target: inside(names[1]),
      skips: [NO_MAPS, NO_READS],
    },
  });
} catch (error) {
  removeNamespaces();
  throw error;
}
test.after.always('the namespaces are removed', removeNamespaces);
