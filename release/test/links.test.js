import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import { marked } from 'marked';
import { pages, root } from './samples.js';

function tokensOf(page, wanted) {
  const found = [];
  void marked.walkTokens(marked.lexer(readFileSync(join(root, page), 'utf8')), (token) => {
    if (wanted.includes(token.type)) found.push(token);
  });
  return found;
}

const linksOf = (page) => tokensOf(page, ['link', 'image']).map(({ href }) => href);

/** As GitHub derives them from headings. */
const anchorsOf = (page) =>
  tokensOf(page, ['heading']).map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function isBroken(page, link) {
  if (/^[a-z]+:/.test(link)) return false;
  const [path, anchor] = link.split('#');
  const target = path === '' ? page : join(dirname(page), path);
  if (!existsSync(join(root, target))) return true;
  return anchor !== undefined && !anchorsOf(target).includes(anchor);
}

test('every link of the manual leads somewhere', (t) => {
  t.true(isBroken('README.md', 'docs/absent.md') && isBroken('README.md', 'docs/api.md#absent'));
  for (const page of pages)
    t.deepEqual(
      linksOf(page).filter((link) => isBroken(page, link)),
      [],
      page,
    );
});

test('the README links to every page', (t) => {
  const links = linksOf('README.md');
  t.deepEqual(
    pages.filter((page) => !links.includes(page)),
    ['README.md'],
  );
});
