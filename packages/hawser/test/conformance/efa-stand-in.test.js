import { conform } from './declare.js';
import { standInSubjects } from './efa-subjects.js';

await conform(standInSubjects('on loopback', 'lo'));
