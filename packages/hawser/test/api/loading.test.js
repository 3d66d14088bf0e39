import test from 'ava';
import { Peer } from '../../../core/dist/api/peer.js';
import { pair } from './pair.js';
import { start } from './program.js';

async function listScripts(open) {
  const { Session } = await import('node:inspector');
  await (await open()).connect((await open()).address);
  const session = new Session();
  const urls = [];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
  session.post('Debugger.enable');
  console.log(JSON.stringify(urls));
  process.exit();
}

test('a start loads two modules or so of each package, and no parser', async (t) => {
  const urls = JSON.parse((await start(t, listScripts).ended).stdout);
  const packages = urls.flatMap((url) => /\/packages\/([^/]+)\/dist\//.exec(url)?.[1] ?? []);
  t.true(packages.includes('core'));
  for (const name of new Set(packages))
    t.true(packages.filter((each) => each === name).length <= 3, urls.join('\n'));
  t.false(urls.some((url) => /\/node_modules\/(yaml|zod)\//.test(url)));
});

test("a source file's own module gives the class that is in the bundle", async (t) => {
  t.true((await pair(t)).peer instanceof Peer);
});
