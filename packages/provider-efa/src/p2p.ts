import { HawserError } from '@hawser/core/provider';
import { type Finding, version } from '@hawser/fabric';
import type { EfaSettings } from './settings.js';

/** Throws unless the setting `p2p` can be met for this kind. The configuration refuses other values. */
export function checkP2p(
  { p2p, disableP2p }: Pick<EfaSettings, 'p2p' | 'disableP2p'>,
  kind: string,
  finding: Finding,
  library: number,
): void {
  if (p2p === undefined) return;
  const asked = `efa.p2p is '${p2p}', but`;
  const reason = finding.peerToPeer ? '' : finding.reason;
  if (!finding.usable)
    throw new HawserError('HAWSER_NO_DEVICE', `${asked} EFA cannot use ${kind} memory. ${reason}`);
  if (p2p === 'disabled') {
    if (kind === 'cuda' && library >= version(1, 18)) return;
    throw new HawserError(
      'HAWSER_UNSUPPORTED',
      `${asked} only CUDA memory allows that, from libfabric 1.18 on. Unset it.`,
    );
  }
  if (disableP2p || (p2p === 'required' && !finding.peerToPeer)) {
    throw new HawserError(
      'HAWSER_UNSUPPORTED',
      `${asked} ${kind} memory has no peer-to-peer. ${reason}`,
    );
  }
}
