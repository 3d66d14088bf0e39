// The program of both processes. It runs its half of each rule that the suite sends it.
import { inspect } from 'node:util';
import type { Context, OpenOptions, Peer } from '@hawser/core';
import { rules } from '../rules/index.js';
import type { Role, Rule } from './rule.js';
import { type Channel, Side } from './side.js';
import type { Subject } from './subject.js';
import type { Order, Report, Task } from './wire.js';

let met: ((value: unknown) => void) | undefined;

function report(message: Report): void {
  process.send!(message);
}

function fail(error: unknown): void {
  report({ type: 'failed', text: inspect(error, { maxArrayLength: 16 }) });
}

const channel: Channel = {
  meet: <T>(value?: unknown) =>
    new Promise<T>((resolve) => {
      met = resolve as typeof met;
      report({ type: 'meet', value });
    }),
  begin: (text) => report({ type: 'case', text }),
};

async function open({ module, options = {} }: Subject, rule: Rule): Promise<Context> {
  const loaded = (await import(module)) as { open(options: OpenOptions): Promise<Context> };
  const core = { ...options.settings?.core, ...rule.core };
  return loaded.open({ ...options, settings: { ...options.settings, core } });
}

/** Gives the function that makes a connection between the two sides. */
async function connector(
  context: Context,
  role: Role,
  { listen }: Subject,
): Promise<() => Promise<Peer>> {
  if (role === 'origin') {
    const address = await channel.meet<string>();
    return () => context.connect(address);
  }
  await channel.meet((listen === undefined ? context : await context.listen(listen)).address);
  return () => context.accept();
}

async function play(task: Task, role: Role, subject: Subject): Promise<void> {
  const rule = rules.find(({ name }) => name === task.rule)!;
  const context = await open(subject, rule);
  const join = await connector(context, role, subject);
  const peer = await join();
  const skipReason = task.type === 'probe' ? rule.skipReason?.(peer.explain(), subject) : undefined;
  if (task.type === 'run') await rule[role](new Side(context, peer, subject, channel, join));
  if (task.type === 'probe' || !rule.fatal) await channel.meet();
  channel.begin('closing the context');
  await context.close();
  report({ type: 'done', skipReason });
}

process.on('uncaughtException', fail);
process.on('disconnect', () => process.exit());
process.on('message', (order: Order) => {
  if (order.type === 'met') met?.(order.value);
  else play(order, order.role, order.subject).catch(fail);
});
