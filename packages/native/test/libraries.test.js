// The addon loads every vendor's library in the same way. Neuron's stands for them all here: it is looked
// for on the library path, and then under /opt, which these tests replace in a mount namespace.
import { spawnSync } from 'node:child_process';
import test from 'ava';

const PROGRAM = `
  import { neuronAddon } from '${new URL('../dist/index.js', import.meta.url).href}';
  try {
    neuronAddon().neuronLoad();
  } catch ({ message }) {
    console.log(message);
  }
`;

/** @param {string} setUp A shell command that fills an empty /opt. */
function nodeAfter(setUp, ...args) {
  const script = `mount -t tmpfs none /opt && ${setUp} && exec "$@"`;
  const command = ['-rm', 'sh', '-c', script, 'sh', process.execPath, ...args];
  return spawnSync('unshare', command, { encoding: 'utf8' });
}

const reasonAfter = (setUp) => nodeAfter(setUp, '--input-type=module', '-e', PROGRAM).stdout;

const works = nodeAfter('! /sbin/ldconfig -p | grep libnrt', '--version').status === 0;
const declare = works ? test : test.skip;
const needs = '(needs mount namespaces, and no Neuron runtime)';

declare(`a library that is nowhere is reported by its plain name ${needs}`, (t) => {
  t.regex(reasonAfter('true'), /^libnrt\.so\.1: /);
});

declare(`a library that is installed but broken gives its own reason ${needs}`, (t) => {
  const folder = '/opt/aws/neuron/lib';
  const reason = reasonAfter(`mkdir -p ${folder} && echo junk >${folder}/libnrt.so.1`);
  t.is(reason, `${folder}/libnrt.so.1: file too short\n`);
});
