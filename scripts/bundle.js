// Turns what tsc wrote to each package's dist/.compiled into its dist. Node takes about half a
// millisecond to load a module, so all that a package's indexes need is joined in dist/bundle.js.
// Each source file keeps a module of its name, which re-exports from the bundle if its code is
// there. So a class exists once, by whichever path it is imported.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const BUNDLE = 'bundle.js';

const read = (path) => readFileSync(path, 'utf8');
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const quote = JSON.stringify;

/** Goes by the sources, since tsc leaves the output of a deleted file behind. */
function modulesOf(folder) {
  return readdirSync(join(folder, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => name.replace(/ts$/, 'js'));
}

/** CommonJS files, which Node loads by their path, and which are never joined. */
function scriptsOf(folder) {
  return readdirSync(join(folder, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.cts'))
    .map((name) => name.replace(/ts$/, 'js'));
}

/** The code and declarations in a package's dist. */
export function filesOf(folder) {
  return [
    BUNDLE,
    ...scriptsOf(folder),
    ...modulesOf(folder).flatMap((name) => [name, name.replace(/js$/, 'd.ts')]),
  ];
}

/**
 * Supplies an entry that exports everything from the indexes and from all that they import.
 * @param {string} compiled
 * @param {string[]} indexes
 * @param {Map<string, [name: string, inBundle: string][]>} joined Is filled with each one's exports.
 * @returns {import('rollup').Plugin}
 */
function everything(compiled, indexes, joined) {
  const fromBundle = (path) => `./${relative(compiled, path)}`;
  return {
    name: 'everything',
    resolveId: (id) => (id === BUNDLE ? id : null),
    async load(id) {
      if (id !== BUNDLE) {
        return { code: read(id), map: existsSync(`${id}.map`) ? read(`${id}.map`) : undefined };
      }
      const paths = new Set(indexes.map((name) => join(compiled, name)));
      const lines = [];
      for (const path of paths) {
        const { exports, importedIds } = await this.load({ id: path, resolveDependencies: true });
        if (exports.includes('*')) this.error(`${path} must name its exports, in place of *.`);
        importedIds.filter(isAbsolute).forEach((next) => paths.add(next));
        const names = exports.map((name) => [name, `${name}_${joined.size}`]);
        joined.set(relative(compiled, path), names);
        lines.push(`export { ${names.map((pair) => pair.join(' as '))} } from ${quote(path)};`);
      }
      return lines.join('\n');
    },
    // What a module imports on demand stays outside, and is found from the module's own place.
    resolveDynamicImport: (id, importer) =>
      typeof id === 'string' && id.startsWith('.')
        ? { id: fromBundle(resolve(dirname(importer), id)), external: true }
        : null,
    resolveImportMeta: (property, { moduleId }) =>
      property === 'url' ? `new URL(${quote(fromBundle(moduleId))}, import.meta.url).href` : null,
  };
}

/**
 * Joins the indexes and all that they import. Gives rollup's build, and for each module that it
 * took in, the text that now stands in for it.
 * @param {string} root The folder that the indexes' and the modules' names are relative to.
 * @param {string[]} indexes
 * @param {string} bundleName Where in that folder the build will be written.
 * @param {Map<string, string>} [packages] The files of those packages that are taken in too.
 */
export async function joinModules(root, indexes, bundleName, packages = new Map()) {
  const { rollup } = await import('rollup');
  const joined = new Map();
  const build = await rollup({
    input: BUNDLE,
    external: (id, importer) =>
      importer !== undefined && !id.startsWith('.') && !isAbsolute(id) && !packages.has(id),
    makeAbsoluteExternalsRelative: false,
    plugins: [
      { name: 'packages', resolveId: (id) => packages.get(id) },
      everything(root, indexes, joined),
    ],
    treeshake: false,
    onwarn({ message }) {
      throw new Error(message);
    },
  });
  const standIns = [...joined].map(([name, exports]) => {
    const list = exports.map(([own, inBundle]) => `${inBundle} as ${own}`);
    const way = `./${relative(dirname(name), bundleName)}`;
    return [name, `export { ${list.join(', ')} } from ${quote(way)};\n`];
  });
  return { build, standIns: new Map(standIns) };
}

async function bundle(folder) {
  const dist = resolve(folder, 'dist');
  const compiled = join(dist, '.compiled');
  const indexes = ['index.js', ...modulesOf(folder).filter((name) => name.endsWith('/index.js'))];
  const { build, standIns } = await joinModules(compiled, indexes, BUNDLE);

  for (const name of modulesOf(folder)) {
    const path = join(dist, name);
    mkdirSync(dirname(path), { recursive: true });
    if (standIns.has(name)) {
      writeFileSync(path, standIns.get(name));
    } else {
      const map = JSON.parse(read(join(compiled, `${name}.map`)));
      const sources = map.sources.map((source) => source.replace('../', ''));
      writeFileSync(`${path}.map`, JSON.stringify({ ...map, sources }));
      writeFileSync(path, read(join(compiled, name)));
    }
  }
  for (const name of scriptsOf(folder)) writeFileSync(join(dist, name), read(join(compiled, name)));
  // This is written last, since its age says whether the rest is current.
  const file = join(dist, BUNDLE);
  await build.write({ file, sourcemap: true, sourcemapExcludeSources: true });
}

/** Bundles each package that tsc has compiled since it was last bundled. */
export async function bundlePackages() {
  const script = modified(fileURLToPath(import.meta.url));
  for (const name of readdirSync('packages')) {
    const folder = join('packages', name);
    const compiled = modified(join(folder, 'dist/.compiled/.tsbuildinfo'));
    if (Math.max(compiled, script) >= modified(join(folder, 'dist', BUNDLE))) await bundle(folder);
  }
}
