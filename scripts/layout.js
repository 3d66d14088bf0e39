// Lays the built workspace out as the one package that the root manifest describes: `hawser` in
// dist/, and the other packages beneath it. Paths are relative to the repository's root.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { filesOf } from './bundle.js';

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
 */
function embed(folder, dist) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  // With no dependencies listed, npm leaves the copy alone when it prunes or dedupes.
  const { name, version, license, type, exports, binary } = manifest;
  const target = join(dist, 'node_modules', name);
  copyCompiled(folder, join(target, 'dist'));
  const kept = { name, version, license, type, exports, binary };
  writeFileSync(join(target, 'package.json'), `${JSON.stringify(kept, undefined, 2)}\n`);
}

/**
 * Writes `dist` and the configuration's schema into `root`.
 * @param {string} root
 * @param {Record<string, string>} addons The addon's file for each `process.arch`.
 */
export function layOut(root, addons) {
  const dist = join(root, 'dist');
  rmSync(dist, { recursive: true, force: true });
  copyCompiled('packages/hawser', dist);
  cpSync('packages/hawser/config.schema.json', join(root, 'config.schema.json'));
  for (const name of readdirSync('packages')) {
    if (name !== 'hawser') embed(join('packages', name), dist);
  }
  const native = join(dist, 'node_modules/@hawser/native');
  // The sources are for `hawser rebuild`.
  for (const name of ['cpp', 'CMakeLists.txt']) {
    cpSync(join('packages/native', name), join(native, name), { recursive: true });
  }
  for (const [arch, file] of Object.entries(addons)) {
    cpSync(file, join(native, `prebuilds/linux-${arch}/hawser.node`));
  }
}
