import test from 'ava';
import { hasGpu } from '../../native/test/fakes/index.js';
import { behave } from './behaviour/index.js';

behave(hasGpu ? test.serial : test.serial.skip, {
  rounds: 1000,
  blockBytes: 2 ** 26,
  slackBytes: 2 ** 31,
});
