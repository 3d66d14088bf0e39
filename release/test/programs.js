import ts from 'typescript';

const { ESNext, CommonJS } = ts.ModuleKind;

function compile(text, module) {
  const compilerOptions = { module, target: ts.ScriptTarget.ES2022 };
  const { outputText } = ts.transpileModule(text, { compilerOptions });
  if (module === ESNext) return outputText;
  const url = "require('node:url').pathToFileURL(__filename).href";
  return `(async () => {\n${outputText.replaceAll('import.meta.url', url)}\n})();`;
}

/**
 * Starts one page's programs together, by `import` or by `require`. Gives what they print.
 * `runtimes` has the command that starts each; the last one starts the rest too.
 */
async function runPrograms(project, samples, by, runtimes) {
  const [module, ending] = by === 'import' ? [ESNext, '.mjs'] : [CommonJS, '.cjs'];
  const runs = samples.map(async ({ run, text }, index) => {
    const name = run.replace(/\.\w+$/, ending);
    project.write(name, compile(text, module));
    const runtime = runtimes[index] ?? runtimes.at(-1);
    return (await project.run(['timeout', '240', ...runtime, name])).stdout;
  });
  await Promise.allSettled(runs);
  return (await Promise.all(runs)).join('');
}

/** Runs the programs. A line of theirs that ends in `// Prints: text` promises that text. */
export async function expectPromisedOutput(t, project, samples, options = {}) {
  const { by = 'import', runtimes = [[process.execPath]] } = options;
  const output = await runPrograms(project, samples, by, runtimes);
  const promised = samples.flatMap(({ text }) => text.match(/(?<=\/\/ Prints: ).*/g) ?? []);
  t.not(promised.length, 0, 'A program says what it prints, with // Prints:');
  for (const line of promised) t.true(output.includes(line), `${line} is not in ${output}`);
}
