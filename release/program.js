import { fileURLToPath } from 'node:url';
import ts from 'typescript';

/** A strict TypeScript program, as a user's would be. `sources` maps each file's path to its text. */
export function programOf(sources, more = {}) {
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    lib: ['lib.es2023.d.ts', 'lib.esnext.disposable.d.ts'],
    types: ['node'],
    typeRoots: [fileURLToPath(new URL('../node_modules/@types', import.meta.url))],
    ...more,
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => sources.get(name) ?? readFile(name);
  return ts.createProgram([...sources.keys()], options, host);
}
