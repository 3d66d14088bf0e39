import type { Plan } from '../provider/plan.js';

export function contiguous(targetOffset: number, sourceOffset: number, byteLength: number): Plan {
  return {
    count: 1,
    pieceBytes: byteLength,
    targetOffset,
    targetPages: undefined,
    sourceOffset,
    sourcePages: undefined,
  };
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
  return { ...plan, targetOffset: offset, targetPages: undefined };
}

/** The same writes, read one after another from `offset`. */
export function scattering(plan: Plan, offset = 0): Plan {
  return { ...plan, sourceOffset: offset, sourcePages: undefined };
}

export function shifted(plan: Plan, target: number, source: number): Plan {
  if (target === 0 && source === 0) return plan;
  const targetOffset = plan.targetOffset + target;
  return { ...plan, targetOffset, sourceOffset: plan.sourceOffset + source };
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
