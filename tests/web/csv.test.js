import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { Grid, readJson, readText } from './support/grid.js';
import { schemaChecker } from './support/schemas.js';

/** A resource's rows, each value of the type that datapackage.json declares. */
function typedRows(folder, { path, schema: { fields } }) {
  const cast = (text, { header, index, quoting }) => {
    if (header) return text;
    if (text === '' && !quoting) return null;
    const { type } = fields[index];
    if (type === 'string') return text;
    assert.match(text, type === 'integer' ? /^-?\d+$/ : /^-?\d+(\.\d+)?(e[-+]\d+)?$/);
    return Number(text);
  };
  return parse(readText(folder, path), { columns: true, record_delimiter: '\r\n', cast });
}

const guarded = (value) =>
  typeof value === 'string' && /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;

function assertSameRows(rows, expected, view) {
  const texts = (all, change) =>
    all
      .map((row) =>
        JSON.stringify(Object.entries(row).map(([name, value]) => [name, change(value)])),
      )
      .sort();
  assert.deepEqual(
    texts(rows, (value) => value),
    texts(expected, guarded),
    view,
  );
}

const calibrated = new Grid('calibrated');

for (const [estimator, grid] of Object.entries({ calibrated, reference: new Grid('reference') })) {
  test(`each public view has a file with the same rows, under ${estimator}`, () => {
    const folder = grid.export('csv');
    const { resources } = readJson(folder, 'datapackage.json');
    const views = grid.sql(
      "SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*' AND name <> 'variant_fits'",
    );
    assert.deepEqual(
      resources.map(({ name }) => name).sort(),
      views.map(({ name }) => name).sort(),
    );
    for (const resource of resources) {
      const expected = grid.sql(`SELECT * FROM ${resource.name}`);
      if (resource.name === 'run') delete expected[0].computed_at;
      assertSameRows(typedRows(folder, resource), expected, resource.name);
    }
  });
}

test('a filter applies to every view that has its column', () => {
  const folder = calibrated.export(
    'csv',
    '--gzip',
    '--model',
    'llama-3*',
    '--quant',
    'Q4_K_M,Q8_0',
    '--workload',
    'chat',
  );
  const { resources } = readJson(folder, 'datapackage.json');
  const [model, quant] = ["model GLOB 'llama-3*'", "quant IN ('Q4_K_M', 'Q8_0')"];
  const all = `${model} AND ${quant} AND workload = 'chat'`;
  const conditions = {
    results: all,
    best_fits: all,
    rankings: all,
    plans: all,
    context_results: `${model} AND ${quant}`,
    model_needs: all,
    upgrades: `${model} AND workload = 'chat'`,
    measurements: `${model} AND ${quant}`,
    hardware_support: quant,
    models: "slug GLOB 'llama-3*'",
    hardware: '1',
  };
  for (const [view, condition] of Object.entries(conditions)) {
    const expected = calibrated.sql(`SELECT * FROM ${view} WHERE ${condition}`);
    assert.ok(expected.length > 0, view);
    assertSameRows(
      typedRows(
        folder,
        resources.find(({ name }) => name === view),
      ),
      expected,
      view,
    );
  }
});

test('text cannot run as a formula, and negative numbers stay numbers', () => {
  const folder = calibrated.export('csv');
  const model = parse(readText(folder, 'models.csv'), { columns: true }).find(
    ({ slug }) => slug === 'constructor',
  );
  assert.deepEqual(
    [model.name, model.license, model.organization],
    ['\'=1+1, "naïve" </script> 模型', "'@risk", "'-1+1"],
  );
  assert.ok(
    parse(readText(folder, 'results.csv'), { columns: true }).some(
      (row) => Number(row.headroom_gib) < 0,
    ),
  );
});

test('datapackage.json and the manifest agree on each file', () => {
  const folder = calibrated.export('csv', '--gzip', '--workload', 'rag');
  const manifest = readJson(folder, 'manifest.json');
  schemaChecker(folder)('manifest', manifest);
  for (const { name, path, bytes, hash, compression } of readJson(folder, 'datapackage.json')
    .resources) {
    const listed = manifest.files.find((file) => file.path === `${name}.csv.gz`);
    assert.deepEqual(
      [path, bytes, hash, compression],
      [listed.path, listed.bytes, `sha256:${listed.sha256}`, 'gz'],
    );
  }
});

test('--view keeps only the views that it names, with the bytes that they would have had', () => {
  const files = (...options) =>
    readJson(calibrated.export('csv', ...options), 'manifest.json').files.filter(({ path }) =>
      path.endsWith('.csv'),
    );
  const all = files();
  for (const [views, paths] of [
    ['best_fits,MODELS', ['best_fits.csv', 'models.csv']],
    ['resu*', ['results.csv']],
  ]) {
    const kept = files('--view', views);
    assert.deepEqual(
      kept.map(({ path }) => path),
      paths,
    );
    assert.deepEqual(
      kept,
      all.filter(({ path }) => paths.includes(path)),
    );
  }
  assert.throws(() => files('--view', 'bestfits'), { status: 2, stderr: /Did you mean best_fits/ });
  assert.throws(() => calibrated.export('json', '--view', 'models'), {
    status: 2,
    stderr: /csv or parquet/,
  });
});
