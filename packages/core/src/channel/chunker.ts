import type { HostBlock } from '../memory/block.js';
import type { Span } from '../memory/places.js';
import type { Guard } from '../progress/cancellation.js';
import type { Agent } from '../provider/agent.js';
import type { Plan } from '../provider/plan.js';
import type { Mover } from '../transfer/mover.js';
import { pipeline } from '../transfer/pipeline.js';
import { chunks, gathering, scattering } from '../transfer/plans.js';
import { AgentStaging } from './agent-staging.js';
import { MAX_RELAY_BYTES } from './requests.js';

const CHUNK_PIECES = 4096;
const CHUNKS_AT_ONCE = 16;

/** A put or get between memory here and an exposure of the peer's. */
export interface Passage {
  readonly isPut: boolean;
  readonly near: Span['place'];
  readonly plan: Plan;
  readonly guard: Guard;
}

/** Moves one chunk to or from memory that the agent reaches. */
type Step = (block: HostBlock, chunk: Plan) => Promise<void>;

/** Cuts transfers into chunks for an agent, and stages those whose memory it may not touch. */
export class Chunker {
  /** How many transfers are under way, and how many chunks have been moved. */
  running = 0;
  moved = 0;
  private readonly staging: AgentStaging;

  constructor(
    private readonly agent: Agent,
    private readonly mover: Mover,
  ) {
    this.staging = new AgentStaging(agent);
  }

  /** With `whole`, each chunk's near side is one run of bytes. */
  async run(passage: Passage, whole: boolean, step: Step): Promise<void> {
    const { isPut, near, plan, guard } = passage;
    const counted: Step = async (block, chunk) => {
      guard.check();
      await step(block, chunk);
      this.moved++;
    };
    const scattered = (isPut ? plan.sourcePages : plan.targetPages) !== undefined;
    // A thread cannot give memory back early, so it gets none of a call that can be cancelled.
    const lendable = !guard.cancellable && !(whole && scattered);
    this.running++;
    try {
      if (near.sort === 'host' && lendable && this.agent.reaches(near.allocation)) {
        const parts = chunks(plan, MAX_RELAY_BYTES, CHUNK_PIECES);
        await pipeline(parts, CHUNKS_AT_ONCE, (chunk) => counted(near, chunk));
      } else {
        await this.stage(passage, counted);
      }
    } finally {
      this.running--;
    }
  }

  close(): void {
    this.staging.close();
  }

  private stage({ isPut, near, plan, guard }: Passage, step: Step): Promise<void> {
    const { mover, staging } = this;
    const { byteLength, depth } = staging.shapeFor(near);
    return pipeline(chunks(plan, byteLength, CHUNK_PIECES), depth, (chunk) =>
      staging.use(near, async (buffer) => {
        guard.check();
        if (isPut) {
          await mover.move(buffer, near, gathering(chunk), guard);
          await step(buffer, scattering(chunk));
        } else {
          await step(buffer, gathering(chunk));
          await mover.move(near, buffer, scattering(chunk), guard);
        }
      }),
    );
  }
}
