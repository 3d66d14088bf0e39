import { Ledger, type Totals } from './stats.js';

interface Counts {
  [name: string]: number | Counts;
}

function addInto(sum: object, more: object, sign: 1 | -1): void {
  const target = sum as Counts;
  for (const [name, value] of Object.entries(more as Counts)) {
    if (typeof value === 'number') (target[name] as number) += sign * value;
    else addInto(target[name] as Counts, value, sign);
  }
}

/** One peer's ledgers. Counting touches only these, and the context adds them up when it is asked. */
export class PeerLedgers {
  private readonly ledgers = new Map<string, Ledger>();
  /** What the context's totals hold of each already. */
  private readonly reported = new Map<string, Totals>();

  constructor(private readonly books: Books) {
    books.open.add(this);
  }

  of(transport: string): Ledger {
    let ledger = this.ledgers.get(transport);
    if (ledger === undefined) this.ledgers.set(transport, (ledger = new Ledger(transport)));
    return ledger;
  }

  snapshot(): Record<string, Totals> {
    return Object.fromEntries([...this.ledgers].map(([name, ledger]) => [name, ledger.snapshot()]));
  }

  /** Brings the context's totals up to date. */
  report(): void {
    for (const [name, ledger] of this.ledgers) {
      const [total, before, now] = [
        this.books.totalOf(name),
        this.reported.get(name),
        ledger.snapshot(),
      ];
      addInto(total, now, 1);
      if (before !== undefined) addInto(total, before, -1);
      this.reported.set(name, now);
    }
  }

  /** The peer has gone. Whoever counts something after this must call `report`. */
  close(): void {
    this.report();
    this.books.open.delete(this);
  }
}

/** A context's totals, by transport. */
export class Books {
  readonly open = new Set<PeerLedgers>();
  private readonly totals = new Map<string, Totals>();

  totalOf(transport: string): Totals {
    let total = this.totals.get(transport);
    if (total === undefined) this.totals.set(transport, (total = new Ledger(transport).snapshot()));
    return total;
  }

  update(): void {
    for (const ledgers of this.open) ledgers.report();
  }
}
