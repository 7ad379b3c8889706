import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readText, sourceRoot } from './support/grid.js';
import { presentInterface } from './support/interface.js';

test('no command, flag, status, column, file, member or call that a manual showed is gone', async () => {
  const present = await presentInterface();
  const released = readText(sourceRoot, 'tests/cli/compatibility/interface-1.0.txt')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => line.split(': '));
  assert.ok(released.length > 100);
  const gone = released.flatMap(([place, names]) =>
    names
      .split(' ')
      .filter((name) => !present.get(place)?.has(name))
      .map((name) => `${place}: ${name}`),
  );
  assert.deepEqual(gone, []);
  // A reader of CSV, or of `SELECT *`, may go by a column's place.
  const views = released.filter(([place]) => place.startsWith('view '));
  assert.ok(views.length > 15);
  for (const [place, names] of views)
    assert.equal([...present.get(place)].slice(0, names.split(' ').length).join(' '), names);
});
