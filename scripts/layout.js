// Lays the built workspace out as the one package that the root manifest describes: `hawser` in
// dist/, and the other packages beneath it. Paths are relative to the repository's root.
//   node scripts/layout.js FOLDER
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesOf, joinModules } from './bundle.js';

const OWN_ADDON = 'packages/native/build/Release/hawser.node';

/**
 * @param {string} folder
 * @param {string} target
 */
function copyCompiled(folder, target) {
  for (const name of filesOf(folder)) {
    mkdirSync(dirname(join(target, name)), { recursive: true });
    const text = readFileSync(join(folder, 'dist', name), 'utf8');
    writeFileSync(join(target, name), text.replace(/^\/\/# sourceMappingURL=.*/gm, ''));
  }
}

/**
 * @param {string} folder
 * @param {string} dist
 * @returns {[specifier: string, file: string][]} What the package exports.
 */
function embed(folder, dist) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  // With no dependencies listed, npm leaves the copy alone when it prunes or dedupes.
  const { name, version, license, type, exports, binary } = manifest;
  const target = join(dist, 'node_modules', name);
  copyCompiled(folder, join(target, 'dist'));
  const kept = { name, version, license, type, exports, binary };
  writeFileSync(join(target, 'package.json'), `${JSON.stringify(kept, undefined, 2)}\n`);
  return Object.entries(exports).map(([path, file]) => [join(name, path), resolve(target, file)]);
}

/**
 * The same code without comments, and in ASCII. One wider character would make V8 hold and scan the
 * whole text at two bytes a character.
 * @param {string} code
 */
async function quickToParse(code) {
  const { default: ts } = await import('typescript');
  const compilerOptions = { removeComments: true, target: ts.ScriptTarget.ESNext };
  const { outputText } = ts.transpileModule(code, { fileName: 'start.mjs', compilerOptions });
  return outputText.replace(
    /[\u0080-\uffff]/g,
    (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/**
 * Joins all that `import 'hawser'` loads into one module. Finding and linking the packages one by
 * one takes a fifth of a start.
 * @param {string} dist
 * @param {Map<string, string>} packages
 */
async function joinStart(dist, packages) {
  const { build, standIns } = await joinModules(dist, ['index.js'], 'start.js', packages);
  const { output } = await build.generate({});
  writeFileSync(join(dist, 'start.js'), await quickToParse(output[0].code));
  for (const [name, text] of standIns) writeFileSync(join(dist, name), text);
}

/**
 * Writes `dist` and the configuration's schema into `root`.
 * @param {string} root
 * @param {Record<string, string>} [addons] The addon's file for each `process.arch`.
 */
export async function layOut(root, addons = { [process.arch]: OWN_ADDON }) {
  const dist = resolve(root, 'dist');
  rmSync(dist, { recursive: true, force: true });
  copyCompiled('packages/hawser', dist);
  cpSync('packages/hawser/config.schema.json', join(root, 'config.schema.json'));
  const parts = readdirSync('packages').filter((name) => name !== 'hawser');
  await joinStart(dist, new Map(parts.flatMap((name) => embed(join('packages', name), dist))));
  const native = join(dist, 'node_modules/@hawser/native');
  // The sources are for `hawser rebuild`.
  for (const name of ['cpp', 'CMakeLists.txt']) {
    cpSync(join('packages/native', name), join(native, name), { recursive: true });
  }
  for (const [arch, file] of Object.entries(addons)) {
    cpSync(file, join(native, `prebuilds/linux-${arch}/hawser.node`));
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await layOut(process.argv[2]);
