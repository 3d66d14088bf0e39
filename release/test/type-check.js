import { join } from 'node:path';
import ts from 'typescript';
import { programOf } from '../program.js';
import { root } from './samples.js';

/** What a sample may use without declaring it. A name that is missing here fails the test. */
const GIVEN = {
  'context other': 'hawser.Context',
  peer: 'hawser.Peer',
  'region source target pool': 'hawser.Region',
  remote: 'hawser.RemoteRegion',
  pe: 'shmem.Pe',
  'data weights': 'Uint8Array',
  'from to': 'Uint32Array',
  'key secret': 'string',
  byteLength: 'number',
  stream: 'bigint',
  signal: 'AbortSignal',
  tensor: 'object',
  blocks: '{ part: hawser.Region; offset: number }[]',
  handOver: '(address: string, key: string) => void',
  open: 'typeof hawser.open',
  pipeline: "typeof import('node:stream/promises').pipeline",
  createReadStream: "typeof import('node:fs').createReadStream",
  createWriteStream: "typeof import('node:fs').createWriteStream",
};

const givenNames = Object.keys(GIVEN).flatMap((names) => names.split(' '));

function prelude(text) {
  const declarations = Object.entries(GIVEN).flatMap(([names, type]) =>
    names.split(' ').map((name) => [name, type]),
  );
  // The address of a context is a string, and that of memory is a pointer.
  declarations.push(['address', text.includes('.wrap(') ? 'bigint' : 'string']);
  const imported = text.match(/^import [^]*? from /gm)?.join(' ') ?? '';
  return [
    "import type * as hawser from 'hawser'; import type * as shmem from 'hawser/shmem';",
    ...declarations
      .filter(([name]) => !new RegExp(`\\b${name}\\b`).test(imported))
      .map(([name, type]) => `declare const ${name}: ${type};`),
  ].join(' ');
}

function namesIn(node) {
  if (ts.isIdentifier(node)) return [node.text];
  if (ts.isOmittedExpression(node)) return [];
  if (node.name) return namesIn(node.name);
  return (node.declarationList?.declarations ?? node.elements).flatMap(namesIn);
}

/** A fragment may show two processes, so a name that is declared again begins a new scope. */
function scoped(text) {
  const { statements } = ts.createSourceFile('sample.ts', text, ts.ScriptTarget.Latest);
  const known = new Set([...givenNames, 'address']);
  let depth = 0;
  const parts = statements.map((statement) => {
    const names = ts.isVariableStatement(statement) ? namesIn(statement) : [];
    const again = names.some((name) => known.has(name));
    for (const name of names) known.add(name);
    if (again) depth++;
    return (again ? '{' : '') + text.slice(statement.pos, statement.end);
  });
  return `${parts.join('')}\n${'}'.repeat(depth)}`;
}

function moduleOf({ text, run }) {
  if (run) return `${text}\nexport {};`;
  // A bare object shows what `explain()` gives.
  if (text.startsWith('{')) return `${prelude('')} const shown: hawser.RouteExplanation = ${text}`;
  return prelude(text) + scoped(text);
}

/** Checks them all in one program. Gives each sample's errors. */
export function typeErrors(samples) {
  const names = samples.map((_, index) => join(root, `release/sample-${index}.ts`));
  const sources = new Map(names.map((name, index) => [name, moduleOf(samples[index])]));
  const program = programOf(sources, { noImplicitAny: false });
  return names.map((name) => {
    const file = program.getSourceFile(name);
    const found = [program.getSyntacticDiagnostics(file), program.getSemanticDiagnostics(file)];
    return found.flat().map(({ start, messageText }) => {
      const { line } = file.getLineAndCharacterOfPosition(start);
      return `Line ${line + 1}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
    });
  });
}
