/** Seconds for each operation, from what `ucx_perftest -f -v` printed, warnings included. */
export function parseSeconds(output: string): number {
  const lines = output.split('\n').map((line) => line.split(',').map((cell) => cell.trim()));
  const names = lines.find((cells) => cells.includes('overall_lat')) ?? [];
  const row = lines.findLast(
    (cells) => cells.length === names.length && cells.every((cell) => /^[\d.]+$/.test(cell)),
  );
  const microseconds = Number(row?.[names.indexOf('overall_lat')]);
  const perSecond = Number(row?.[names.indexOf('overall_mr')]);
  // The time is printed to a nanosecond and the rate to a unit: take the one with more digits.
  const seconds = microseconds * 1000 > perSecond ? microseconds / 1e6 : 1 / perSecond;
  if (!Number.isFinite(seconds)) throw new Error('ucx_perftest printed no result');
  return seconds;
}
