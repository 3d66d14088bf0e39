// Prints the milliseconds since this process began: at once, or once connected to the given address.
import { readFileSync } from 'node:fs';

const [address] = process.argv.slice(2);
if (address !== undefined) await (await (await import('hawser')).open()).connect(address);
const now = performance.now();
const library = /lib(cuda|fabric|nrt|Synapse|pmix)\b/.exec(readFileSync('/proc/self/maps', 'utf8'));
console.log(library ? `It loaded ${library[0]}.` : now);
process.exit(library ? 1 : 0);
