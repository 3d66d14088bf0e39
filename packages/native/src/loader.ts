// Finds the addon's file for this host and loads it, or says why it cannot.
import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { HawserError } from '@hawser/core/provider';

/** The command that compiles the addon, in an installed package or in a clone. */
export const BUILD_COMMAND = import.meta.url.includes('/node_modules/')
  ? 'npx hawser rebuild'
  : 'npm run build';

const REMEDY = `Build it for this host with \`${BUILD_COMMAND}\`.`;

const pathOf = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));

/** Gives the addon's exports, or the reason why there are none. */
export function loadAddon(): object | HawserError {
  // One that was compiled on this host comes before one that came with the package.
  const file = ['build/Release', `prebuilds/${process.platform}-${process.arch}`]
    .map((folder) => pathOf(`${folder}/hawser.node`))
    .find((path) => existsSync(path));
  if (file === undefined) return notLoaded(whyMissing());
  try {
    return createRequire(import.meta.url)(file) as object;
  } catch (cause) {
    return notLoaded(whyRefused((cause as Error).message), { cause });
  }
}

function notLoaded(reason: string, options?: ErrorOptions): HawserError {
  return new HawserError('HAWSER_UNSUPPORTED', `The native addon did not load. ${reason}`, options);
}

function whyMissing(): string {
  const { platform, arch } = process;
  if (platform !== 'linux') return `It needs Linux, and this is ${platform}.`;
  // Every copy of this package has the addon's sources beside its code.
  if (!existsSync(pathOf('cpp/addon.cc'))) {
    return "Hawser's code has been moved out of its package, as a bundler does. Mark 'hawser' as external.";
  }
  const packed = existsSync(pathOf('prebuilds')) ? readdirSync(pathOf('prebuilds')) : [];
  if (packed.length === 0) return `It has not been built. ${REMEDY}`;
  return `The package has it for ${packed.join(' and ')}, and this host is ${platform}-${arch}. ${REMEDY}`;
}

/** Puts the dynamic linker's message in plain words, where it is one of the usual ones. */
function whyRefused(message: string): string {
  const [line = ''] = message.split('\n');
  const [, library, version] = /version `([A-Z]+)_([\d.]+)' not found/.exec(line) ?? [];
  if (library === 'GLIBC') return `This host's glibc is older than ${version!}. ${REMEDY}`;
  if (library) return `This host's C++ library lacks ${library}_${version!}. ${REMEDY}`;
  // These are musl's words. The addon does not compile for musl, so building it would not help.
  if (/^Error (relocating|loading shared library)/.test(line)) {
    return `It needs glibc, and this host has musl (${line}).`;
  }
  return `The system refused it (${line}). ${REMEDY}`;
}
