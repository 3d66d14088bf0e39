import { inspect } from 'node:util';

const loading = import(`./${process.argv[2]}.js`);

async function run({ id, name, input }) {
  try {
    process.send({ id, value: await (await loading)[name](input) });
  } catch (error) {
    process.send({ id, error: inspect(error, { maxArrayLength: 16 }) });
  }
}

process.on('disconnect', () => process.exit());
process.on('message', (call) => void run(call));
