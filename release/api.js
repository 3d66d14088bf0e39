// Rewrites the reports in api/ from the built packages.
import { extractReports } from './reports.js';

const { problems, changed } = extractReports({ update: true });
for (const name of changed) console.log(`Updated release/api/${name}`);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length === 0 ? 0 : 1;
