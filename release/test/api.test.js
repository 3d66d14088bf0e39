import test from 'ava';
import { extractReports } from '../reports.js';
import { undocumentedExports } from '../undocumented.js';

const { problems, changed } = extractReports({ update: false });

test('the API is as its reports record it', (t) => {
  t.deepEqual(changed, [], 'If the change is meant, run npm run api and commit the reports.');
});

test('every export and member has sound TSDoc', (t) => {
  t.deepEqual([...problems, ...undocumentedExports()], []);
});
