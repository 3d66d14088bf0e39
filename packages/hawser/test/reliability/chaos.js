import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Actor } from './actor.js';
import { dice } from './pattern.js';

const DEATHS = ['kill', 'exit', 'stop and kill'];
// A death costs a new process, so it is one fault in five.
const FAULTS = DEATHS.flatMap((death) => [death, 'stop', 'block', 'sever', 'sever a stopped peer']);
const NOTICE_MS = 1000;

/** Rounds of traffic between two processes, in each of which one fails at a random moment. */
export class Chaos {
  summary = { rounds: 0, steps: 0, deaths: 0, slowestNotice: 0 };
  /** The side that listens, and the one that calls. */
  #actors = [];
  #keys = [];
  /** By side, a key of the other's from before it was restarted. */
  #staleKeys = [];

  constructor(subject, place) {
    this.subject = subject;
    this.place = place;
  }

  async round(seed) {
    const roll = dice(seed + 1e6);
    const [fault, victim] = [FAULTS[seed % FAULTS.length], roll(2)];
    // A third of the faults come while the two connect.
    const [early, delay, length] = [roll(3) === 0, roll(25), 5 + roll(60)];
    try {
      await this.#start(seed, early);
      await sleep(early ? delay >> 2 : delay);
      const [ours, theirs] = [this.#actors[victim], this.#actors[1 - victim]];
      if (fault.includes('stop')) ours.child.kill('SIGSTOP');
      if (fault === 'sever a stopped peer' && early) ours.child.kill('SIGCONT');
      if (fault.startsWith('sever')) await Promise.all([theirs.call('sever'), early || sleep(1)]);
      if (fault.includes('stop')) await sleep(length);
      if (fault === 'block') await ours.call('block', length);
      if (fault.endsWith('kill') || fault === 'exit') await this.#bury(victim, fault);
      else await this.#recover(ours, fault.startsWith('sever'));
      this.summary.rounds++;
    } catch (cause) {
      throw new Error(`Round ${seed} (${fault}, side ${victim}): ${cause.message}`, { cause });
    }
  }

  stop() {
    for (const actor of this.#actors) actor?.stop();
  }

  async #start(seed, early) {
    const { subject, place } = this;
    const begin = async (side) => {
      if (this.#actors[side] && seed % 10 > 0) return;
      const actor = (this.#actors[side] ??= new Actor('chaos-side', subject));
      this.#staleKeys[1 - side] = this.#keys[side];
      this.#keys[side] = await actor.call('begin', { subject, seed, place: side === 0 && place });
    };
    await Promise.all([begin(0), begin(1)]);
    for (const side of [0, 1]) await this.#actors[side].call('start', { place, seed, side });
    if (early) return;
    await this.#both('connected');
    for (const [side, key] of this.#staleKeys.splice(0).entries()) {
      if (key) await this.#actors[side].call('refusesKey', key);
    }
  }

  async #bury(victim, fault) {
    const actor = this.#actors[victim];
    this.#actors[victim] = undefined;
    if (fault === 'exit') actor.call('exit').catch(() => {});
    else actor.child.kill('SIGKILL');
    const how = await Promise.race([actor.ended, sleep(actor.patience, 'a hang', { ref: false })]);
    actor.stop();
    assert.equal(how, fault === 'exit' ? 0 : 'SIGKILL', actor.stderr);
    const diedAt = Date.now();
    const { steps, closedAt = diedAt } = await this.#actors[1 - victim].call('mourn');
    assert.ok(
      closedAt - diedAt < (this.subject.patience ?? NOTICE_MS),
      `The death took ${closedAt - diedAt} ms to notice.`,
    );
    this.summary.deaths++;
    this.summary.steps += steps;
    this.summary.slowestNotice = Math.max(this.summary.slowestNotice, closedAt - diedAt);
  }

  /** A peer that was only slow must have cost nothing but time. */
  async #recover(victim, severed) {
    victim.child.kill('SIGCONT');
    if (!severed) await this.#both('finish');
    for (const { steps } of await this.#both(severed ? 'mourn' : 'close')) {
      this.summary.steps += steps;
    }
  }

  #both(name) {
    return Promise.all(this.#actors.map((actor) => actor.call(name)));
  }
}
