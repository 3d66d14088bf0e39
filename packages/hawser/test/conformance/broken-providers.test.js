import test from 'ava';
import { prepareSuite } from '../../dist/conformance.js';
import { thirdParty } from './providers/subject.js';

async function prepare(t, subject) {
  const suite = await prepareSuite(subject);
  t.teardown(() => suite.close());
  return (start) => suite.checks.find(({ name }) => name.startsWith(start));
}

const WRONG_BYTES = /is wrong from byte/;

for (const [flaw, subject, rules, symptom] of [
  [
    'keeps a borrowed payload',
    thirdParty('postbox', 'kept-payload'),
    ['messages arrive whole', "a handler's promise keeps"],
    WRONG_BYTES,
  ],
  [
    "loses a put's offset",
    thirdParty('courier', 'lost-offset'),
    ['put moves any size'],
    WRONG_BYTES,
  ],
  [
    'flushes early',
    thirdParty('courier', 'early-flush'),
    [
      'put moves any size',
      'a fence keeps a message',
      "a put's notice",
      'an abandoned put lands before a later flush',
    ],
    WRONG_BYTES,
  ],
  [
    'completes a put before it has read the source',
    thirdParty('courier', 'early-done'),
    ['put moves any size'],
    WRONG_BYTES,
  ],
  [
    'lets a short put overtake a fence',
    thirdParty('courier', 'overtaking'),
    ['a fence keeps a put behind', 'an abandoned put lands before what follows'],
    WRONG_BYTES,
  ],
  [
    'leaves its sockets open',
    thirdParty('postbox', 'open-socket'),
    ['peers and keys that come and go'],
    /leaked \d+ file descriptors/,
  ],
  [
    'keeps memory for every key',
    thirdParty('courier', 'kept-keys'),
    ['peers and keys that come and go'],
    /leaked \d+ times 256 KiB of JavaScript memory/,
  ],
  [
    'reuses memory that still has views',
    thirdParty('postbox', 'reused-memory'),
    ["Node's own write finishes with the bytes of a region"],
    WRONG_BYTES,
  ],
  [
    'gives up on a peer that is busy',
    thirdParty('courier', 'impatient'),
    ['operations that time out on a busy peer'],
    /too slow/,
  ],
  [
    'keeps every packet that it has sent',
    thirdParty('postbox', 'kept-packets'),
    ['messages that pass a queued one'],
    /holds \d+ MiB more/,
  ],
  [
    'breaks every endpoint when one closes',
    thirdParty('postbox', 'shared-fate'),
    ['a connection that is broken off'],
    /Reset/,
  ],
  [
    'runs a timer for each peer',
    thirdParty('postbox', 'idle-timer'),
    ['idle peers cause no work'],
    /idle peers caused \d+ callbacks/,
  ],
  [
    'stops listening to an idle peer',
    { ...thirdParty('postbox', 'idle-deaf'), timeout: 5000 },
    ['peers that were idle'],
    /hung/,
  ],
  [
    'is never chosen',
    { ...thirdParty('postbox'), options: { transports: 'shm,postbox' } },
    ['operations take the routes'],
    /and not postbox/,
  ],
]) {
  test.serial(`a provider that ${flaw} fails, and the failure names the rule`, async (t) => {
    const find = await prepare(t, subject);
    for (const { name, promise, run } of rules.map(find)) {
      const { message } = await t.throwsAsync(run, { message: symptom });
      t.true(message.startsWith(`Broken rule: ${name}.\nThe promise: ${promise}`));
    }
  });
}

test.serial('a rule that hangs fails at its timeout, and the next one runs', async (t) => {
  const find = await prepare(t, { ...thirdParty('postbox', 'short-word'), timeout: 5000 });
  await t.throwsAsync(find('a tag picks').run, { message: /Broken rule: a tag picks[^]*hung/ });
  await t.notThrowsAsync(find('send and receive take').run);
});

test.serial('a rule that does not apply cannot be made to pass', async (t) => {
  const find = await prepare(t, thirdParty('postbox'));
  await t.throwsAsync(find('the long-read protocol').run, { message: /does not apply/ });
});

test.serial('a subject that cannot start is refused with the reason', async (t) => {
  const subject = thirdParty('postbox');
  const module = new URL('missing.js', import.meta.url).href;
  await t.throwsAsync(prepareSuite({ ...subject, module }), { message: /missing\.js/ });
  const target = { prefix: ['no-such-launcher'] };
  await t.throwsAsync(prepareSuite({ ...subject, target }), { message: /no-such-launcher ENOENT/ });
});
