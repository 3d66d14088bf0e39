// Node is not instrumented. So ThreadSanitizer misses its atomics and reports races inside it, and
// LeakSanitizer reports what Node keeps until it exits. With a folder of logs, this fails on the
// reports that concern the addon, and on a sanitizer's own failure, which leaves it unchecked.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Whether the innermost frame, apart from the sanitizer's and the C++ library's, is the addon's. */
function blamesAddon(stack) {
  if (/^\s*(Location|Thread T|Mutex M\d+.* created)/.test(stack)) return false;
  const frames = stack.split('\n').filter((line) => /^ +#\d/.test(line));
  return frames
    .find((frame) => !/libtsan|libasan|libstdc\+\+/.test(frame))
    ?.includes('hawser.node+');
}

const SANITIZER_FAILED =
  /Sanitizer has encountered a fatal error|Sanitizer:DEADLYSIGNAL|CHECK failed/;

function concernsAddon(report) {
  if (SANITIZER_FAILED.test(report)) return true;
  if (/ERROR: AddressSanitizer|runtime error:/.test(report)) return true;
  // It sees neither libuv's close nor memfd_create, so it takes a reused number for a shared one.
  if (report.includes('is file descriptor')) return false;
  return report.split('\n\n').some(blamesAddon);
}

export function faultsInAddon(log) {
  return log.split(/^=+$|^(?=(?:Direct|Indirect) leak of )/m).filter(concernsAddon);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2];
  const logs = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  for (const report of logs.flatMap(faultsInAddon)) {
    console.error(report);
    process.exitCode = 1;
  }
}
