import test from 'ava';
import { fakeCudaEnv } from '../../native/test/fakes/index.js';
import { behave } from './behaviour/index.js';

// With several GPUs, attach maps nothing: devices.test.js covers that.
const env = { ...fakeCudaEnv, CUDA_VISIBLE_DEVICES: '0' };

behave(test.serial, { env, rounds: 100, blockBytes: 8, slackBytes: 0 });
