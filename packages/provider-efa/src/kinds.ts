import {
  type DeviceAllocation,
  type Fallbacks,
  HawserError,
  type MemoryKind,
} from '@hawser/core/provider';
import type { Fabric } from './fabric.js';
import { checkP2p } from './p2p.js';
import { KINDS } from './register.js';
import { type EfaSettings, settings as declared } from './settings.js';
import { type KindThresholds, thresholdsFor } from './thresholds.js';
import { type Finding, indirect, ruleOut, tryKind, unusable } from './trial.js';
import { warnOnce } from './warn.js';

const SWITCHED_OFF = indirect('FI_HMEM_DISABLE_P2P or efa.disableP2p has switched it off.');
const DISABLED = indirect("efa.p2p is 'disabled'.");

/** What trying a kind needs of the session. */
interface KindsSession {
  readonly settings: EfaSettings;
  readonly eagerBytes: number;
  readonly station: { readonly fabric: Fabric };
  load(): number;
}

/** What one context knows of each memory kind. Until its first use, a kind is expected to work. */
export class Kinds {
  /** Those that the NICs move directly. Core sees it change. */
  readonly direct: string[];
  private readonly findings = new Map<string, Finding>();

  constructor(
    private readonly session: KindsSession,
    private readonly fallbacks: Fallbacks,
  ) {
    const { disableP2p, p2p } = session.settings;
    this.direct = disableP2p || p2p === 'disabled' ? ['host'] : [...KINDS];
  }

  thresholds(kind: string): KindThresholds {
    return this.tune(kind).thresholds;
  }

  /** Throws the reason if the NICs do not reach that kind. */
  checkDirect(kind: string): void {
    const finding = this.findings.get(kind);
    if (finding?.peerToPeer === false) throw new HawserError('HAWSER_UNSUPPORTED', finding.reason);
  }

  meet(kind: MemoryKind, first: DeviceAllocation): void {
    const { name } = kind;
    if (!KINDS.includes(name)) return;
    const { settings } = this.session;
    const finding = this.find(kind, first);
    checkP2p(settings, name, finding, this.session.load());
    if (!finding.peerToPeer && finding !== SWITCHED_OFF && finding !== DISABLED) {
      const code = finding.usable ? 'HAWSER_UNSUPPORTED' : 'HAWSER_NO_DEVICE';
      this.fallbacks.report(
        `to move ${name} memory directly`,
        new HawserError(code, finding.reason),
      );
    }
    this.findings.set(name, finding);
    if (!finding.peerToPeer && this.direct.includes(name))
      this.direct.splice(this.direct.indexOf(name), 1);
    for (const ignored of this.tune(name).ignored) {
      const [variable] = declared[ignored].otherVariables;
      warnOnce(
        'HAWSER_CONFIG',
        `${variable} (the setting efa.${ignored}) has no effect on ${name} memory, which lacks that protocol.`,
      );
    }
  }

  private tune(kind: string): ReturnType<typeof thresholdsFor> {
    const { eagerBytes, settings } = this.session;
    return thresholdsFor(kind, this.direct.includes(kind), eagerBytes, settings);
  }

  private find(kind: MemoryKind, first: DeviceAllocation): Finding {
    const { disableP2p, p2p } = this.session.settings;
    if (disableP2p) return SWITCHED_OFF;
    let fabric: Fabric;
    try {
      ({ fabric } = this.session.station);
    } catch (error) {
      return unusable((error as Error).message);
    }
    return (
      ruleOut(fabric, kind.name) ?? (p2p === 'disabled' ? DISABLED : tryKind(fabric, kind, first))
    );
  }
}
