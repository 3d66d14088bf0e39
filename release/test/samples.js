import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { marked } from 'marked';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export const pages = ['.', 'docs'].flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

function samplesOf(page) {
  const source = readFileSync(join(root, page), 'utf8');
  const found = [];
  void marked.walkTokens(marked.lexer(source), ({ type, lang = '', text, raw }) => {
    if (type !== 'code') return;
    const [language, ...marks] = lang.split(/\s+/);
    const { run, from } = Object.fromEntries(marks.map((mark) => mark.split('=')));
    const line = source.slice(0, Math.max(0, source.indexOf(raw))).split('\n').length;
    found.push({ page, place: `${page}:${line}`, language, text, run, from });
  });
  return found;
}

/**
 * Every code block of the manual. After its language, `run=NAME` marks a whole program, and
 * `from=PATH` a quotation of a file in the repository.
 */
export const samples = pages.flatMap(samplesOf);

/** The whole programs, by page. Those of one page are started together. */
export const programs = new Map(
  pages
    .map((page) => [page, samples.filter((each) => each.page === page && each.run)])
    .filter(([, found]) => found.length > 0),
);
