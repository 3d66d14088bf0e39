import test from 'ava';
import { isBroken, linksOf } from './links.js';
import { pages } from './samples.js';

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
