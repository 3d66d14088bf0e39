import type { ControlLink } from '../control/link.js';
import type { MessagePlanner } from '../selection/message-plan.js';
import type { Offer } from '../selection/routes.js';
import { breakpoints, type Candidate, passedRule, type Query } from '../selection/select.js';

interface Owner {
  readonly link: ControlLink;
  readonly planner: MessagePlanner<Offer>;
  readonly unusable: ReadonlyMap<string, string>;
}

/** Reports the rules that one peer's data goes past, each once. Under `strict` it throws, every time. */
export class Preferences {
  /** The transports whose loss with this peer has been reported already. */
  readonly reported = new Set<string>();
  private readonly passed = new Set<number>();

  constructor(private readonly owner: Owner) {}

  get any(): boolean {
    return this.owner.link.services.config.rules.length > 0;
  }

  /** Operations that finish on the spot check nothing, so their sizes are checked ahead, up to `limit`. */
  checkUpTo(candidates: readonly Candidate[], query: Query, limit: number): void {
    const { rules } = this.owner.link.services.config;
    if (!this.any) return;
    for (const size of breakpoints([], rules))
      if (size <= limit) this.check(candidates, query, size);
  }

  checkSend(kind: string, exportable: boolean, size: number): void {
    const { planner } = this.owner;
    if (this.any) this.check(planner.routes(kind, exportable), planner.query(kind), size);
  }

  check(candidates: readonly Candidate[], query: Query, size: number): void {
    const { link, unusable } = this.owner;
    const { config, downgrades } = link.services;
    const index = passedRule(candidates, query, size, config.rules);
    if (index === undefined || this.passed.has(index)) return;
    const [name] = config.rules[index]!.prefer as [string];
    const why =
      unusable.get(name) ?? `It does not serve a ${query.operation} of ${query.local} memory.`;
    if (!this.reported.has(name)) {
      downgrades.report(
        'HAWSER_UNREACHABLE',
        name,
        `as rule ${index + 1} prefers`,
        why,
        link.label,
      );
    }
    this.passed.add(index);
  }
}
