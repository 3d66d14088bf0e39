export type { Launch, Subject } from './harness/subject.js';
export { type Check, prepareSuite, type Suite } from './harness/suite.js';

// These are for the command line, and no part of `hawser/conformance`.
export { hostTarget, remoteTarget } from './harness/relay.js';
export { prepareSuiteWith } from './harness/suite.js';
