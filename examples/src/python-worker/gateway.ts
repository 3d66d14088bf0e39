// An HTTP server that has a Python worker turn each body, a row of floats, into probabilities.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Context } from 'hawser';
import { calls, type Tensor, tensor } from 'hawser/calls';

interface Model {
  softmax(value: { x: Tensor<'float32'> }): { y: Tensor<'float32'> };
}

export function createGateway(context: Context, startWorker: () => void): Server {
  // When the pool is full, requests wait, and their bodies stay in the clients' sockets.
  const pool = context.pool(1 << 20);
  const nextWorker = async () => {
    startWorker();
    const peer = await context.accept();
    void peer.closed.then((crash) => crash && (worker = nextWorker()));
    return calls<Model>(peer);
  };
  let worker = nextWorker();

  async function answer(request: IncomingMessage, response: ServerResponse, signal: AbortSignal) {
    await using slot = await pool.acquire(Number(request.headers['content-length']), { signal });
    await slot.readFrom(request);
    const x = tensor(slot, 'float32', [slot.byteLength >> 2]);
    const { y } = await (await worker).call('softmax', { x }, { signal });
    response.end(Buffer.from(y.data.buffer, y.data.byteOffset, y.byteLength));
  }

  return createServer((request, response) => {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    answer(request, response, gone.signal).catch((error: unknown) => {
      const bad = /INVALID_ARGUMENT|OUT_OF_RANGE/.test((error as { code: string }).code);
      response.writeHead(bad ? 400 : 503).end(String(error));
    });
  });
}
