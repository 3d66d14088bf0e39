import { randomInt } from 'node:crypto';
import { Agent, get, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { entry, type Reply } from './table.js';

/** Keeps asking for random entries, and checks every reply. */
export class Clients {
  replies = 0;
  wrong = 0;
  /** Every worker has adopted this version, so no later request may be answered from an older. */
  oldestAllowed = 1;
  private readonly answered = new Set<string>();
  private readonly agent = new Agent({ keepAlive: true });
  private readonly loops: Promise<void>[];
  private running = true;

  constructor(
    private readonly port: number,
    private readonly entries: number,
    connections: number,
  ) {
    this.loops = Array.from({ length: connections }, async () => {
      while (this.running) await this.ask().catch(() => this.wrong++);
    });
  }

  hasHeard(pid: number, version: number): boolean {
    return this.answered.has(`${pid} ${version}`);
  }

  async stop(): Promise<void> {
    this.running = false;
    await Promise.all(this.loops);
    this.agent.destroy();
  }

  private async ask(): Promise<void> {
    const { agent, port, oldestAllowed } = this;
    const index = randomInt(this.entries);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      get({ host: '127.0.0.1', port, path: `/${index}`, agent }, resolve).on('error', reject);
    });
    const { pid, version, value } = (await json(response)) as Reply;
    this.replies++;
    this.answered.add(`${pid} ${version}`);
    if (version < oldestAllowed || value !== entry(version, index)) this.wrong++;
  }
}
