export type { Launch, Subject } from './harness/subject.js';
export { type Check, prepareSuite, type Suite } from './harness/suite.js';
