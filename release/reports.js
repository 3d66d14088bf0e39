import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const here = fileURLToPath(new URL('.', import.meta.url));
const hawser = join(here, '../packages/hawser');
const manifest = JSON.parse(readFileSync(join(hawser, 'package.json'), 'utf8'));

/** The declarations of each module that `hawser` exports, by the name of its report. */
const entries = Object.entries(manifest.exports)
  .filter(([, file]) => file.endsWith('.js'))
  .map(([path, file]) => [
    join('hawser', path).replace('/', '-'),
    join(hawser, file.replace(/js$/, 'd.ts')),
  ]);

function configure(name, file) {
  const compilerOptions = {
    module: 'nodenext',
    target: 'es2022',
    lib: ['es2023', 'esnext.disposable'],
    types: ['node'],
    typeRoots: [join(here, '../node_modules/@types')],
    skipLibCheck: true,
    strict: true,
  };
  const configObject = {
    projectFolder: hawser,
    mainEntryPointFilePath: file,
    bundledPackages: ['@hawser/*'],
    newlineKind: 'lf',
    compiler: { overrideTsconfig: { compilerOptions, files: [file] } },
    apiReport: {
      enabled: true,
      reportFileName: name,
      reportFolder: join(here, 'api'),
      reportTempFolder: join(here, 'build'),
      // A type that a signature mentions is as much a promise as one that is exported.
      includeForgottenExports: true,
    },
    messages: {
      compilerMessageReporting: { default: { logLevel: 'error' } },
      extractorMessageReporting: {
        default: { logLevel: 'error' },
        'ae-undocumented': { logLevel: 'warning', addToApiReportFile: false },
        'ae-forgotten-export': { logLevel: 'none' },
        'ae-missing-release-tag': { logLevel: 'none' },
      },
      tsdocMessageReporting: { default: { logLevel: 'error' } },
    },
  };
  return ExtractorConfig.prepare({
    configObject,
    packageJsonFullPath: join(hawser, 'package.json'),
  });
}

/** Compares the built API with the reports, or with `update` rewrites them. Gives what is amiss. */
export function extractReports({ update }) {
  const configs = entries.map(([name, file]) => configure(name, file));
  const additionalEntryPoints = entries.map(([, file]) => file);
  const compilerState = CompilerState.create(configs[0], { additionalEntryPoints });
  const problems = new Set();
  const messageCallback = (message) => {
    message.handled = true;
    if (message.category === 'console' || !['error', 'warning'].includes(message.logLevel)) return;
    problems.add(message.formatMessageWithLocation(join(here, '..')));
  };
  const changed = configs.filter(
    (config) =>
      Extractor.invoke(config, { compilerState, localBuild: update, messageCallback })
        .apiReportChanged,
  );
  return { problems: [...problems], changed: changed.map((c) => c.reportConfigs[0].fileName) };
}
