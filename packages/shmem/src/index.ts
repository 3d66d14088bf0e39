export type { Reduction } from './collectives/combine.js';
export type { Stride } from './collectives/split.js';
export type { JobOptions } from './launchers/described-job.js';
export type { SignalOperation } from './operations/signals.js';
export type { TestSetOptions, WaitSetOptions } from './operations/conditions.js';
export type { PeMessage, PeSendOptions } from './operations/messages.js';
export type { Pe } from './pe.js';
export { start } from './start.js';
export type { Grid, Team } from './team.js';
