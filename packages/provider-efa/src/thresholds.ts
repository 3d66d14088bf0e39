export const THRESHOLDS = ['runtSize', 'maxMediumSize', 'minReadSize', 'minReadWriteSize'] as const;

export type ThresholdName = (typeof THRESHOLDS)[number];
export type KindThresholds = Record<ThresholdName, number>;

interface Row {
  readonly defaults: KindThresholds;
  /** The overrides that would ask for a protocol which this memory does not have. */
  readonly ignores: readonly ThresholdName[];
}

/** The values are those of libfabric's efa provider. */
function rowFor(kind: string, eagerBytes: number): Row {
  const device = (runtSize: number, minReadSize: number): KindThresholds => ({
    runtSize,
    maxMediumSize: 0,
    minReadSize,
    minReadWriteSize: minReadSize,
  });
  switch (kind) {
    case 'cuda':
      return { defaults: device(307_200, eagerBytes + 1), ignores: ['maxMediumSize'] };
    case 'neuron':
      return { defaults: device(131_072, eagerBytes + 1), ignores: ['maxMediumSize'] };
    case 'synapse':
      return { defaults: device(0, 1), ignores: THRESHOLDS };
    default:
      return {
        defaults: {
          runtSize: 0,
          maxMediumSize: 65_536,
          minReadSize: 1 << 20,
          minReadWriteSize: 65_536,
        },
        ignores: [],
      };
  }
}

export function thresholdsFor(
  kind: string,
  peerToPeer: boolean,
  eagerBytes: number,
  overrides: Partial<KindThresholds>,
): { thresholds: KindThresholds; ignored: ThresholdName[] } {
  const { defaults, ignores } = rowFor(peerToPeer ? kind : 'host', eagerBytes);
  const thresholds = { ...defaults };
  for (const name of THRESHOLDS)
    if (!ignores.includes(name)) thresholds[name] = overrides[name] ?? defaults[name];
  return { thresholds, ignored: ignores.filter((name) => overrides[name] !== undefined) };
}
