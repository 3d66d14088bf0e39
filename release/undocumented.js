import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const packages = fileURLToPath(new URL('../packages', import.meta.url));

function entriesOf(name) {
  const { exports } = JSON.parse(readFileSync(join(packages, name, 'package.json'), 'utf8'));
  const modules = Object.values(exports).filter((file) => file.endsWith('.js'));
  return modules.map((file) => join(packages, name, file.replace(/js$/, 'd.ts')));
}

/** What any package exports without TSDoc, even if only to the other packages. */
export function undocumentedExports() {
  const entries = readdirSync(packages).flatMap(entriesOf);
  const program = ts.createProgram(entries, { module: ts.ModuleKind.NodeNext, noLib: true });
  const checker = program.getTypeChecker();
  const original = (symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const lacking = entries
    .map((entry) => checker.getSymbolAtLocation(program.getSourceFile(entry)))
    .flatMap((module) => checker.getExportsOfModule(module).map(original))
    .filter((symbol) => symbol.getDocumentationComment(checker).length === 0)
    .map(({ name, declarations }) => `${name} in ${declarations[0].getSourceFile().fileName}`)
    .filter((line) => !line.includes('/node_modules/'));
  return [...new Set(lacking)];
}
