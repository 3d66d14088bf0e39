import { rebuildAddon } from '@hawser/native/rebuild';
import { defineCommand } from '../command.js';
import { print } from '../text.js';

export default defineCommand({
  summary: 'Compile the native addon for this host',
  options: {},
  run() {
    print(`Built ${rebuildAddon()}`);
    return Promise.resolve(0);
  },
});
