import ava from 'ava';
import { fakeEnv, fakeVerbsEnv } from '../../native/test/fakes/aws.js';
import { noHeaders } from './libraries.js';
import { play } from './scenario.js';

/** Declares a test that needs the fake libfabric. */
export const test = noHeaders
  ? (title) => ava.serial.skip(`${title} (${noHeaders})`, (t) => t.fail())
  : ava.serial;

export const ALL_FAKES = fakeEnv('fabric', 'cuda', 'neuron', 'synapse');

export const onFakes = (env, body, ...args) =>
  play({ env: { ...ALL_FAKES, ...env } }, body, ...args);

export const VERBS_FAKES = { ...fakeVerbsEnv('cuda'), SCENARIO_TRANSPORT: 'verbs' };

export const onFakeVerbs = (env, body, ...args) =>
  play({ env: { ...VERBS_FAKES, ...env } }, body, ...args);
