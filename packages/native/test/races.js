// Node is not instrumented, so ThreadSanitizer misses its atomics and reports races inside it.
// With a folder of logs, this fails on the reports that concern the addon.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

function blamesAddon(stack) {
  if (/^\s*(Location|Thread T|Mutex M\d+.* created)/.test(stack)) return false;
  const frames = stack.split('\n').filter((line) => /^ +#\d/.test(line));
  return frames.find((frame) => !frame.includes('libtsan'))?.includes('(hawser.node+');
}

export function racesInAddon(log) {
  // It sees neither libuv's close nor memfd_create, so it takes a reused number for a shared one.
  const reports = log.split(/^=+$/m).filter((each) => !each.includes('is file descriptor'));
  return reports.filter((report) => report.split('\n\n').some(blamesAddon));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2];
  const logs = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  for (const report of logs.flatMap(racesInAddon)) {
    console.error(report);
    process.exitCode = 1;
  }
}
