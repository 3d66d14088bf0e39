import type { Process, Starter } from './process.js';
import type { Report } from './wire.js';

const KEPT_OUTPUT = 4000;

/** One of the two processes, as the suite sees it. */
export class Player {
  readonly process: Process;
  onReport: ((report: Report) => void) | undefined;
  /** A failure that came while no rule was running. */
  stray: string | undefined;
  output = '';

  constructor(start: Starter) {
    this.process = start({
      onOutput: (text) => (this.output = (this.output + text).slice(-KEPT_OUTPUT)),
      onReport: (report) => {
        if (this.onReport !== undefined) this.onReport(report);
        else if (report.type === 'failed') this.stray ??= report.text;
      },
    });
  }
}
