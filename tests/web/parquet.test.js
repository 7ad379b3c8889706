import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Grid, program, readJson } from './support/grid.js';

const skip = spawnSync('duckdb', ['--version']).error && 'the duckdb program is not on the PATH';
const grid = new Grid();

function duckdb(cwd, query) {
  const copy = `COPY (${query}) TO '${join(grid.folder, 'rows.json')}' (FORMAT json, ARRAY true)`;
  execFileSync('duckdb', ['-init', '/dev/null', '-c', copy], { cwd });
  return readJson(grid.folder, 'rows.json');
}

const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

test("DuckDB reads each view with SQLite's rows and types", { skip }, () => {
  const folder = grid.export('parquet');
  const views = grid.sql(
    "SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*' AND name <> 'variant_fits'",
  );
  assert.ok(views.length > 10);
  for (const { name } of views) {
    const expected = grid.sql(`SELECT * FROM ${name}`);
    if (name === 'run') delete expected[0].computed_at;
    assert.deepEqual(sorted(duckdb(folder, `FROM '${name}.parquet'`)), sorted(expected), name);
    const types = { INTEGER: 'BIGINT', REAL: 'DOUBLE', TEXT: 'VARCHAR' };
    assert.deepEqual(
      duckdb(folder, `SELECT column_type FROM (DESCRIBE FROM '${name}.parquet')`).map(
        ({ column_type }) => column_type,
      ),
      grid
        .sql(`SELECT type FROM pragma_table_info('${name}') WHERE name <> 'computed_at'`)
        .map(({ type }) => types[type]),
      name,
    );
  }
});

test("a user's view keeps its text, its empty text and its NULLs", { skip }, () => {
  grid.addViews(`CREATE VIEW "it's mine" AS SELECT column1 AS "o'clock", column2 AS half
    FROM (VALUES ('=1', 1), ('', 0.5), (NULL, NULL), ('a' || char(10) || '"b"', -2))`);
  const [first, second] = [1, 2].map(() => grid.export('parquet', '--model', 'llama-7b'));
  assert.deepEqual(
    duckdb(first, "FROM 'it_s_mine.parquet'"),
    grid.sql(`SELECT * FROM "it's mine"`),
  );
  assert.deepEqual(duckdb(first, "SELECT DISTINCT model FROM 'best_fits.parquet'"), [
    { model: 'llama-7b' },
  ]);
  assert.deepEqual(readJson(first, 'manifest.json').files, readJson(second, 'manifest.json').files);
});

test('--view keeps only the views that it names', { skip }, () => {
  const { files } = readJson(grid.export('parquet', '--view', 'quants'), 'manifest.json');
  assert.deepEqual(
    files.map(({ path }) => path).filter((path) => path.endsWith('.parquet')),
    ['quants.parquet'],
  );
});

test('without duckdb the export says how to get it, and leaves nothing', () => {
  const { status, stderr } = spawnSync(
    program,
    ['export', '--dir', 'data', '--format', 'parquet', '--out', 'none'],
    { cwd: grid.folder, env: { PATH: grid.folder }, encoding: 'utf8' },
  );
  assert.equal(status, 1);
  assert.match(stderr, /needs the duckdb program.*duckdb\.org/s);
  assert.ok(!existsSync(join(grid.folder, 'none')));
});
