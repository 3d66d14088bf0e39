// Finds what an API report has lost since an earlier one.
//
// Both reports go into one module, where each earlier declaration `X` is renamed `Old_X`. The names that
// it mentions then mean today's types, so each declaration is judged alone. The type checker compares
// the two. It lets an optional member or a last parameter vanish, so those are compared by name.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { programOf } from '../program.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** Only Hawser makes values of these types, so they may gain members that are not optional. */
const MADE_BY_HAWSER = new Set(['Explanation', 'Stats', 'TransportStats']);
/** These may come to allow more values. Any other type must allow exactly what it did. */
const MAY_WIDEN = new Set(['names', 'OpenOptions', 'Setting', 'ValueOf']);

const parse = (text) => ts.createSourceFile('report.ts', text, ts.ScriptTarget.Latest, true);

/** The checker compares the parameters of methods in either direction, and those of functions strictly. */
function withoutMethods(text) {
  const edits = [];
  const visit = (node) => {
    ts.forEachChild(node, visit);
    const methods = (node.members ?? []).filter(
      (member) =>
        (ts.isMethodSignature(member) || ts.isMethodDeclaration(member)) &&
        member.type.kind !== ts.SyntaxKind.ThisType,
    );
    const headOf = (method) =>
      text.slice(method.getStart(), (method.questionToken ?? method.name).end);
    for (const method of methods) {
      const head = headOf(method);
      const overloads = methods.filter((other) => headOf(other) === head);
      const start = method.getStart();
      edits.push([start, head.length, method === overloads[0] ? `${head}: {` : '']);
      if (method === overloads.at(-1)) edits.push([method.end, 0, '};']);
    }
  };
  visit(parse(text));
  return edits
    .sort(([a], [b]) => b - a)
    .reduce((all, [at, length, put]) => all.slice(0, at) + put + all.slice(at + length), text);
}

function read(report) {
  const { statements } = parse(withoutMethods(/```ts\n([^]*)```/.exec(report)[1]));
  const declarations = statements
    .filter((node) => !ts.isImportDeclaration(node) && !ts.isExportDeclaration(node))
    .map((node) => {
      const id = node.name ?? node.declarationList.declarations[0].name;
      const exported = node.getText().startsWith('export ');
      const start = node.getStart() + (exported ? 'export '.length : 0);
      const { text } = node.getSourceFile();
      const as = (name) =>
        `declare ${text.slice(start, id.getStart())}${name}${text.slice(id.end, node.end)}`;
      return { node, name: id.text, exported, as };
    });
  const reexported = statements
    .filter(ts.isExportDeclaration)
    .flatMap(({ exportClause }) => exportClause.elements.map(({ name }) => name.text));
  const exported = declarations.filter((each) => each.exported).map(({ name }) => name);
  return {
    imports: statements.filter(ts.isImportDeclaration).map((node) => node.getText()),
    declarations,
    exports: [...exported, ...reexported],
  };
}

function oldCopyOf({ name, as }) {
  const copy = as(`Old_${name}`);
  return MAY_WIDEN.has(name) ? copy.replace(/(?<=^[^=]*<\w+ extends )/, 'Old_') : copy;
}

/** Gives functions that compile only if the declaration can stand in for its earlier self. */
function assignments({ node, name }) {
  const generic = ts.isFunctionDeclaration(node) ? [] : (node.typeParameters ?? []);
  // The checker cannot compare generic types that differ, so those get the arguments that they allowed.
  const typeArguments = generic.map((each) =>
    MAY_WIDEN.has(name) ? `Old_${each.constraint.getText()}` : each.name.text,
  );
  const list = (items) => (items.length === 0 ? '' : `<${items.join(', ')}>`);
  const assign = (from, to) =>
    `${list(generic.map((each) => each.getText()))}(value: ${from}): ${to} => value;`;
  const [now, before] = [name, `Old_${name}`];
  const [type, oldType] = [now, before].map((each) => each + list(typeArguments));

  if (ts.isClassDeclaration(node))
    return [assign(type, oldType), assign(`typeof ${now}`, `typeof ${before}`)];
  if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) {
    return [
      ...(MAY_WIDEN.has(name) ? [] : [assign(type, oldType)]),
      ...(MADE_BY_HAWSER.has(name) ? [] : [assign(oldType, type)]),
    ];
  }
  return MAY_WIDEN.has(name)
    ? [assign(`(typeof ${before})[number]`, `(typeof ${now})[number]`)]
    : [assign(`typeof ${now}`, `typeof ${before}`)];
}

/** The members and parameters below a node, as `Peer.stream(0).tag`. */
function pathsIn(node, path, paths = new Set()) {
  ts.forEachChild(node, (child) => {
    let step = '';
    if (ts.isParameter(child)) step = `(${node.parameters.indexOf(child)})`;
    else if (ts.isNamedTupleMember(child)) step = `(${node.elements.indexOf(child)})`;
    else if ((ts.isTypeElement(child) || ts.isClassElement(child)) && child.name)
      step = `.${child.name.getText()}`;
    paths.add(path + step);
    pathsIn(child, path + step, paths);
  });
  return paths;
}

/** The same for a declaration, with the members that it inherits. */
function pathsOf(symbol, name, checker) {
  const paths = new Set();
  for (const node of symbol.declarations) pathsIn(node, name, paths);
  if (symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface)) {
    for (const { declarations } of checker.getDeclaredTypeOfSymbol(symbol).getProperties()) {
      const path = `${name}.${declarations[0].name.getText()}`;
      pathsIn(declarations[0], path, paths.add(path));
    }
  }
  return paths;
}

function combine(earlier, later) {
  const [before, now] = [read(earlier), read(later)];
  const isKept = ({ name }) => now.declarations.some((each) => each.name === name);
  const compared = before.declarations.filter(isKept);
  const pieces = [
    ...[...new Set([...before.imports, ...now.imports])].map((text) => ({ text })),
    // A type that was never exported may lose its name. Its users are still compared.
    ...[...now.declarations, ...before.declarations.filter((each) => !isKept(each))].map(
      ({ name, as }) => ({ name, text: as(name) }),
    ),
    ...compared.flatMap((each) =>
      [oldCopyOf(each), ...assignments(each)].map((text) => ({ name: each.name, text })),
    ),
  ];
  const lostExports = before.exports.filter((name) => !now.exports.includes(name));
  return { pieces, compared, lostExports };
}

/**
 * Takes pairs of an earlier report and a later one, and checks them all in one program. Gives for each
 * pair a line for each break, which starts with the name of what broke.
 */
export function breaksIn(pairs) {
  const modules = pairs.map(([earlier, later]) => combine(earlier, later));
  // Core has the packages that the reports import.
  const names = modules.map((_, index) => join(root, `packages/core/report-${index}.ts`));
  const textOf = ({ pieces }) => pieces.map(({ text }) => text).join('');
  const program = programOf(new Map(names.map((name, index) => [name, textOf(modules[index])])));
  const checker = program.getTypeChecker();

  return modules.map(({ pieces, compared, lostExports }, index) => {
    const file = program.getSourceFile(names[index]);
    const errors = [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ].map(({ start, messageText }) => {
      const { name } = pieces.find(({ text }) => (start -= text.length) < 0);
      return `${name}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
    });
    const symbolOf = (name) => checker.resolveName(name, file, ts.SymbolFlags.All, true);
    const lostPaths = compared.flatMap(({ name }) => {
      const [before, now] = [`Old_${name}`, name].map((id) => pathsOf(symbolOf(id), name, checker));
      return [...before].filter((path) => !now.has(path));
    });
    return [
      ...lostExports.map((name) => `${name} is no longer exported.`),
      ...lostPaths.map((path) => `${path} is gone.`),
      ...errors,
    ];
  });
}
