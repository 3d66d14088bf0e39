import {
  type DeviceAllocation,
  type Fallbacks,
  HawserError,
  type MemoryKind,
} from '@hawser/core/provider';
import type { Fabric } from './fabric.js';
import type { MemoryRules } from './profile.js';
import type { Finding } from './trial.js';

/** Asked at a kind's first use. `open` gives the open NICs. If it throws, the memory is refused. */
export type KindJudge = (kind: MemoryKind, first: DeviceAllocation, open: () => Fabric) => Finding;

/** What one context knows of each memory kind. Until its first use, a kind is expected to work. */
export class Kinds {
  /** Those that the NICs move directly. Core sees it change. */
  readonly direct: string[];
  /** By kind, why the NICs do not reach it. */
  private readonly reasons = new Map<string, string>();

  constructor(
    private readonly rules: MemoryRules,
    private readonly judge: KindJudge,
    private readonly open: () => Fabric,
    private readonly fallbacks: Fallbacks,
  ) {
    this.direct = rules.stagesAll ? ['host'] : [...rules.kinds];
  }

  /** Throws the reason if the NICs do not reach that kind. */
  checkDirect(kind: string): void {
    const reason = this.reasons.get(kind);
    if (reason !== undefined) throw new HawserError('HAWSER_UNSUPPORTED', reason);
  }

  meet(kind: MemoryKind, first: DeviceAllocation): void {
    const { name } = kind;
    if (!this.rules.kinds.includes(name)) return;
    const finding = this.judge(kind, first, this.open);
    if (finding.peerToPeer) return;
    if (finding.chosen !== true) {
      const code = finding.usable ? 'HAWSER_UNSUPPORTED' : 'HAWSER_NO_DEVICE';
      this.fallbacks.report(
        `to move ${name} memory directly`,
        new HawserError(code, finding.reason),
      );
    }
    this.reasons.set(name, finding.reason);
    if (this.direct.includes(name)) this.direct.splice(this.direct.indexOf(name), 1);
  }
}
