import test from 'ava';
import { FrameSocket, FrameType } from '../../dist/control/frames.js';

test('a long frame arrives whole, wherever the kernel stops taking it', (t) => {
  const head = Buffer.from('head');
  const bodyOf = (fill) => Buffer.from(Array.from({ length: 20 }, (_, i) => fill + i));
  const frameOf = (fill) => [Buffer.of(24, 0, 0, 0, FrameType.packet, 0, 0, 0), head, bodyOf(fill)];
  for (let room = 0; room <= 32; room++) {
    const [taken, waiting] = [[], []];
    const frames = new FrameSocket({
      start: () => undefined,
      write: (bytes) => waiting.push(bytes),
      writeNow(parts) {
        if (waiting.length > 0) return 0;
        taken.push(Buffer.concat(parts).subarray(0, room));
        return room;
      },
    });
    for (const fill of [1, 101]) {
      const body = bodyOf(fill);
      frames.sendLong(FrameType.packet, [head], body);
      body.fill(0);
    }
    const expected = Buffer.concat([...frameOf(1), ...frameOf(101)]);
    t.deepEqual(Buffer.concat([...taken, ...waiting]), expected);
  }
});
