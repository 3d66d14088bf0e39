import { inspect } from 'node:util';

const loading = import(process.argv[2]);
const exit = () => process.exit();

async function run({ id, name, input }) {
  try {
    process.send({ id, value: await (await loading)[name](input) });
  } catch (error) {
    const { code, message, stack } = Object(error);
    const cause = { code, message, stack };
    process.send({ id, error: inspect(error, { maxArrayLength: 16 }), cause });
  }
}

process.on('disconnect', exit);
process.on('message', (call) => {
  if (call === 'retire') process.off('disconnect', exit).disconnect();
  else void run(call);
});
