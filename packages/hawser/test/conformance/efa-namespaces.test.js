import { standInSubjects } from './efa-subjects.js';
import { conformBetweenNamespaces } from './two-hosts.js';

await conformBetweenNamespaces(standInSubjects('between two network namespaces', 'wire'));
