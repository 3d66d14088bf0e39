#!/usr/bin/env node
import { HawserError } from '@hawser/core/provider';
import { UsageError } from './command.js';
import { dispatch } from './dispatch.js';

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Otherwise Node would open its debugger, on a signal that schedulers send as a warning.
process.on('SIGUSR1', () => undefined);

try {
  process.exitCode = await dispatch(process.argv.slice(2));
} catch (error) {
  if (error instanceof UsageError) console.error(`hawser: ${error.message}`);
  else if (error instanceof HawserError) console.error(`hawser: ${error.code}: ${error.message}`);
  else throw error;
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
