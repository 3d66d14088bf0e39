import { rules } from '../rules/index.js';
import { Pair } from './pair.js';
import type { Starter } from './process.js';
import type { Rule } from './rule.js';
import type { Subject } from './subject.js';
import type { Task } from './wire.js';

/** One rule, ready to be run against the subject. */
export interface Check {
  /** The rule, as a sentence. */
  readonly name: string;
  /** What an application can no longer rely on if this fails. */
  readonly promise: string;
  /**
   * Why the rule does not apply to the subject. If set, report the rule as skipped, and do not run
   * it.
   */
  readonly skipped: string | undefined;
  /**
   * Rejects, naming the rule, if it is broken. Calls run one at a time, each within the timeout.
   */
  run(): Promise<void>;
}

/** Every rule, for one subject. */
export interface Suite {
  /** In the order in which they are best run. */
  readonly checks: readonly Check[];
  /** Ends the suite's processes, once the checks that were started have finished. */
  close(): Promise<void>;
}

/** Runs rules one at a time, and reuses one pair of processes until a rule fails or kills one. */
class Runner {
  private pair: Pair | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly subject: Subject,
    private readonly startTarget: Starter | undefined,
  ) {}

  play(type: Task['type'], rule: Rule): Promise<string | undefined> {
    const fatal = type === 'run' && rule.fatal === true;
    return this.inTurn(async () => {
      try {
        const pair = (this.pair ??= new Pair(this.subject, this.startTarget));
        const skipReason = await pair.play({ type, rule: rule.name }, fatal);
        if (fatal) await this.clear();
        return skipReason;
      } catch (cause) {
        await this.clear();
        const heading =
          type === 'run'
            ? `Broken rule: ${rule.name}.\nThe promise: ${rule.promise}`
            : "The subject's two sides could not connect and part.";
        throw new Error(`${heading}\n${(cause as Error).message}`, { cause });
      }
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => this.clear());
  }

  private inTurn<T>(step: () => Promise<T>): Promise<T> {
    return (this.last = this.last.then(step, step));
  }

  private async clear(): Promise<void> {
    await this.pair?.stop();
    this.pair = undefined;
  }
}

/**
 * Connects two processes through the subject, and finds which rules apply to it. That is known
 * before any rule runs, since most test runners cannot skip a test that has started.
 */
export function prepareSuite(subject: Subject): Promise<Suite> {
  return prepareSuiteWith(subject, undefined);
}

/** The same, with a target that may be elsewhere. */
export async function prepareSuiteWith(
  subject: Subject,
  startTarget: Starter | undefined,
): Promise<Suite> {
  const runner = new Runner(subject, startTarget);
  const checks: Check[] = [];
  for (const rule of rules) {
    const { name, promise } = rule;
    const skipped = rule.skipReason && (await runner.play('probe', rule));
    const run = async (): Promise<void> => {
      if (skipped !== undefined) throw new Error(`"${name}" does not apply: ${skipped}.`);
      await runner.play('run', rule);
    };
    checks.push({ name, promise, skipped, run });
  }
  // A runner that selects none of the checks may never call `close`, and must still be able to exit.
  await runner.close();
  return { checks, close: () => runner.close() };
}
