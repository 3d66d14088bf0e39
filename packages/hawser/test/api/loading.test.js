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
  const own = urls.filter((url) => /\/packages\/[^/]+\/dist\//.test(url));
  t.true(own.length > 0 && own.length < 20, own.join('\n'));
  t.false(urls.some((url) => /\/node_modules\/(yaml|zod)\//.test(url)));
});

test("a source file's own module gives the class that is in the bundle", async (t) => {
  t.true((await pair(t)).peer instanceof Peer);
});
