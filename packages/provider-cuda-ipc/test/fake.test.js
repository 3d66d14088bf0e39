import test from 'ava';
import { fakeCudaEnv } from '../../native/test/fakes/index.js';
import { behave } from './behaviour/index.js';

behave(test.serial, { env: fakeCudaEnv, rounds: 100, blockBytes: 8, slackBytes: 0 });
