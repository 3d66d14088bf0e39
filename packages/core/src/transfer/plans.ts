import type { Plan } from '../provider/plan.js';

/** Plans are built here and never by spreading, which takes Node 20 most of a microsecond. */
export function planOf(
  count: number,
  pieceBytes: number,
  targetOffset: number,
  targetPages: Uint32Array | undefined,
  sourceOffset: number,
  sourcePages: Uint32Array | undefined,
): Plan {
  return { count, pieceBytes, targetOffset, targetPages, sourceOffset, sourcePages };
}

export function contiguous(targetOffset: number, sourceOffset: number, byteLength: number): Plan {
  return planOf(1, byteLength, targetOffset, undefined, sourceOffset, undefined);
}

export function sizeOf(plan: Plan): number {
  return plan.count * plan.pieceBytes;
}

export function targetStart(plan: Plan, piece: number): number {
  return plan.targetOffset + (plan.targetPages?.[piece] ?? piece) * plan.pieceBytes;
}

export function sourceStart(plan: Plan, piece: number): number {
  return plan.sourceOffset + (plan.sourcePages?.[piece] ?? piece) * plan.pieceBytes;
}

/** The same reads, written one after another from `offset`. */
export function gathering(plan: Plan, offset = 0): Plan {
  return planOf(
    plan.count,
    plan.pieceBytes,
    offset,
    undefined,
    plan.sourceOffset,
    plan.sourcePages,
  );
}

/** The same writes, read one after another from `offset`. */
export function scattering(plan: Plan, offset = 0): Plan {
  return planOf(
    plan.count,
    plan.pieceBytes,
    plan.targetOffset,
    plan.targetPages,
    offset,
    undefined,
  );
}

export function shifted(plan: Plan, target: number, source: number): Plan {
  if (target === 0 && source === 0) return plan;
  const { count, pieceBytes, targetOffset, targetPages, sourceOffset, sourcePages } = plan;
  return planOf(
    count,
    pieceBytes,
    targetOffset + target,
    targetPages,
    sourceOffset + source,
    sourcePages,
  );
}

/** Splits a plan into plans within both limits. One of a single piece has no tables. */
export function* chunks(plan: Plan, maxBytes: number, maxPieces: number): Generator<Plan> {
  const { count, pieceBytes, targetPages, sourcePages } = plan;
  const step = Math.min(maxPieces, Math.floor(maxBytes / pieceBytes));
  if (step <= 1 || count === 1) {
    for (let piece = 0; piece < count; piece++) {
      const target = targetStart(plan, piece);
      const source = sourceStart(plan, piece);
      for (let done = 0; done < pieceBytes; done += maxBytes) {
        yield contiguous(target + done, source + done, Math.min(maxBytes, pieceBytes - done));
      }
    }
    return;
  }
  for (let first = 0; first < count; first += step) {
    yield {
      count: Math.min(step, count - first),
      pieceBytes,
      targetOffset: targetPages ? plan.targetOffset : targetStart(plan, first),
      targetPages: targetPages?.subarray(first, first + step),
      sourceOffset: sourcePages ? plan.sourceOffset : sourceStart(plan, first),
      sourcePages: sourcePages?.subarray(first, first + step),
    };
  }
}

export function pieces(plan: Plan): Generator<Plan> {
  return chunks(plan, plan.pieceBytes, 1);
}
