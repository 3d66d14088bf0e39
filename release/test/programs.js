import ts from 'typescript';

const { ESNext, CommonJS } = ts.ModuleKind;

function compile(text, module) {
  const compilerOptions = { module, target: ts.ScriptTarget.ES2022 };
  const { outputText } = ts.transpileModule(text, { compilerOptions });
  if (module === ESNext) return outputText;
  const url = "require('node:url').pathToFileURL(__filename).href";
  return `(async () => {\n${outputText.replaceAll('import.meta.url', url)}\n})();`;
}

/** Starts one page's programs together, by `import` or by `require`. Gives what they print. */
export async function runPrograms(project, samples, by) {
  const [module, ending] = by === 'import' ? [ESNext, '.mjs'] : [CommonJS, '.cjs'];
  const runs = samples.map(async ({ run, text }) => {
    const name = run.replace(/\.\w+$/, ending);
    project.write(name, compile(text, module));
    return (await project.run(['timeout', '60', process.execPath, name])).stdout;
  });
  await Promise.allSettled(runs);
  return (await Promise.all(runs)).join('');
}

/** A line that ends in `// Prints: text` promises that text. */
export function promisedOutput(samples) {
  return samples.flatMap(({ text }) => text.match(/(?<=\/\/ Prints: ).*/g) ?? []);
}
