import type { Thresholds } from '../provider/iface.js';

export const messageProtocols = [
  'eager',
  'medium',
  'long-cts',
  'long-read',
  'runting-read',
] as const;

export type MessageProtocol = (typeof messageProtocols)[number];

export interface Choice {
  readonly protocol: MessageProtocol;
  /** How many of the message's first bytes go along with its envelope. */
  readonly inline: number;
}

const defaults: Thresholds = {
  maxEager: 64 << 10,
  maxMedium: 256 << 10,
  minRead: 256 << 10,
  runt: 0,
};

/** The operator's settings win over the iface's thresholds, and those over the defaults. */
export function resolveThresholds(
  declared: Partial<Thresholds> | undefined,
  settings: Readonly<Record<keyof Thresholds, number | undefined>>,
  packetBytes: number,
): Thresholds {
  const pick = (name: keyof Thresholds): number =>
    settings[name] ?? declared?.[name] ?? defaults[name];
  return {
    maxEager: Math.min(pick('maxEager'), packetBytes),
    maxMedium: pick('maxMedium'),
    minRead: pick('minRead'),
    runt: pick('runt'),
  };
}

/** No message may need more than half of the receiver's window before it is matched. */
export function withinWindow(thresholds: Thresholds, window: number): Thresholds {
  const clamp = (size: number): number => Math.min(size, Math.floor(window / 2));
  const { maxEager, maxMedium, minRead, runt } = thresholds;
  return { maxEager: clamp(maxEager), maxMedium: clamp(maxMedium), minRead, runt: clamp(runt) };
}

/**
 * `readable` says whether the receiver can read the source directly, and `runtInFlight` how much of
 * the peer's budget for runts is spent.
 */
export function chooseProtocol(
  size: number,
  { maxEager, maxMedium, minRead, runt }: Thresholds,
  readable: boolean,
  runtInFlight: number,
): Choice {
  if (readable && size > 0 && size >= minRead) {
    // Whole words, so that the read starts aligned.
    const inline = Math.floor(Math.max(0, Math.min(runt - runtInFlight, size)) / 8) * 8;
    return { protocol: inline > 0 ? 'runting-read' : 'long-read', inline };
  }
  if (size <= maxEager) return { protocol: 'eager', inline: size };
  if (size <= maxMedium) return { protocol: 'medium', inline: size };
  return { protocol: 'long-cts', inline: 0 };
}
