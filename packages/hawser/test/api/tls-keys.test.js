import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import { open } from 'hawser';
import { code, folder, opened, published, warnings } from './pair.js';

const place = { host: '127.0.0.1', port: 0 };
const withTcp = (t, tcp) => opened(t, { transports: 'tcp', strict: true, settings: { tcp } });

async function listening(t, tcp) {
  const owner = await withTcp(t, tcp);
  const { address, port } = await owner.listen(place);
  return {
    owner,
    port,
    call: async (theirs, options) => (await withTcp(t, theirs)).connect(address, options),
  };
}

function keyFile(t, contents) {
  const tlsKeyFile = join(folder(t), 'key');
  writeFileSync(tlsKeyFile, contents);
  return { tlsKeyFile };
}

test.serial('a key file gives the same key however it was saved', async (t) => {
  const { call } = await listening(t, { tlsKey: 'c0ffee' });
  const wide = Buffer.from('\uFEFFc0ffee\r\n', 'utf16le');
  for (const contents of [
    'c0ffee',
    'c0ffee\n',
    '\uFEFFc0ffee\r\n\r\n',
    '"c0ffee" \r\n',
    '# made in May\n\tc0ffee\r',
    wide,
    Buffer.from(wide).swap16(),
  ]) {
    await t.notThrowsAsync(call(keyFile(t, contents)));
  }
});

test.serial('what cannot give a key is refused, with the cause', async (t) => {
  for (const [tcp, message] of [
    [keyFile(t, ' \n'), /is empty/],
    [keyFile(t, 'a\nb\nc\n'), /has 3 lines/],
    [keyFile(t, '${TLS_KEY}\n'), /has a variable/],
    [keyFile(t, Buffer.of(1, 200, 0)), /is not text/],
    [keyFile(t, '-----BEGIN PRIVATE KEY-----\n'), /PEM/],
    [keyFile(t, 'a'.repeat(5000)), /over 4096 bytes/],
    [{ tlsKeyFile: folder(t) }, /not a regular file/],
    [{ tlsKeyFile: join(folder(t), 'absent') }, /cannot be read.*ENOENT/],
    [{ ...keyFile(t, 'a'), tlsKey: 'b' }, /Keep one/],
    [{ requireTls: true }, /requireTls is on, and there is no key/],
  ]) {
    await t.throwsAsync(open({ settings: { tcp } }), { ...code('CONFIG'), message });
  }
});

test.serial('two sides connect if they have either key in common', async (t) => {
  const sides = {
    old: { tlsKey: 'old' },
    both: { tlsKey: 'new', tlsSecondKey: 'old' },
    new: { tlsKey: 'new', requireTls: true },
  };
  for (const [ours, tcp] of Object.entries(sides)) {
    const { call } = await listening(t, tcp);
    for (const [theirs, other] of Object.entries(sides)) {
      if (ours !== theirs && ![ours, theirs].includes('both'))
        await t.throwsAsync(call(other), code('ACCESS_DENIED'));
      else await t.notThrowsAsync(call(other));
    }
  }
});

test.serial('a listener follows its key file, and keeps its keys if that turns bad', async (t) => {
  const file = keyFile(t, 'old');
  const { call } = await listening(t, file);
  writeFileSync(file.tlsKeyFile, 'new\nold\n');
  for (const tlsKey of ['old', 'new']) await t.notThrowsAsync(call({ tlsKey }));
  writeFileSync(file.tlsKeyFile, 'new\n');
  await t.throwsAsync(call({ tlsKey: 'old' }), code('ACCESS_DENIED'));
  const seen = warnings(t);
  writeFileSync(file.tlsKeyFile, '');
  await t.notThrowsAsync(call({ tlsKey: 'new' }));
  t.is(seen.filter(({ message }) => message.includes('stay in use')).length, 1);
});

test.serial(
  'refused callers are counted and published, and a health check is not one',
  async (t) => {
    const { owner, port, call } = await listening(t, { tlsKey: 'right' });
    const events = published(t, 'hawser:refusal');
    await once(net.connect(port, place.host).end().resume(), 'close');
    await call({ tlsKey: 'right' });
    await t.throwsAsync(call({}));
    await t.throwsAsync(call({ tlsKey: 'wrong' }));
    await t.throwsAsync(call({ tlsKey: 'right' }, { secret: 'wrong' }));
    await once(
      net
        .connect(port, place.host)
        .end('GET / HTTP/1.0\r\n\r\n')
        .on('error', () => {})
        .resume(),
      'close',
    ).catch(() => {});
    t.is(owner.stats().refused, 4);
    t.true(events.every(({ caller }) => caller.host === '127.0.0.1' && caller.port > 0));
    t.regex(
      events.map(({ error }) => error.message).join('\n'),
      /does not use TLS.*\n.*TLS handshake.*\n.*same secret.*\n.*not Hawser/,
    );
  },
);
