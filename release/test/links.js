import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { pages, root } from './samples.js';

function tokensOf(page, wanted) {
  const found = [];
  void marked.walkTokens(marked.lexer(readFileSync(join(root, page), 'utf8')), (token) => {
    if (wanted.includes(token.type)) found.push(token);
  });
  return found;
}

export const linksOf = (page) => tokensOf(page, ['link', 'image']).map(({ href }) => href);

/** As GitHub derives them from headings. */
const anchorsOf = (page) =>
  tokensOf(page, ['heading']).map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** `folder` has a copy of the manual, and what that links to. */
export function isBroken(page, link, folder = root) {
  if (/^[a-z]+:/.test(link)) return false;
  const [path, anchor] = link.split('#');
  const target = path === '' ? page : join(dirname(page), path);
  if (!existsSync(join(folder, target))) return true;
  return anchor !== undefined && !anchorsOf(target).includes(anchor);
}

/** Only links to Hawser's own source code may need a clone. */
export function expectManual(t, project) {
  const folder = project.path('node_modules/hawser');
  for (const page of pages.filter((each) => each !== 'CONTRIBUTING.md')) {
    t.true(existsSync(join(folder, page)), page);
    const links = linksOf(page).filter((link) => !/^\.\.\/(packages|bench|\.ci)\//.test(link));
    t.deepEqual(
      links.filter((link) => isBroken(page, link, folder)),
      [],
      page,
    );
  }
}
