const { RELIABILITY, RELIABILITY_SEED = '1' } = process.env;

/** The full counts, which `npm run reliability` asks for, or the few that CI has time for. */
export const full = RELIABILITY === 'full';
export const firstSeed = Number(RELIABILITY_SEED);
