import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { describe, test } from 'node:test';
import { costRows } from '../../exporters/web/client/costs.js';
import { devicePrices } from '../../exporters/web/client/prices.js';
import { members, record } from '../../exporters/web/client/rows.js';
import {
  Grid,
  nonEmpty,
  openDataset,
  readJson,
  readText,
  sourceRoot,
  strangers,
} from './support/grid.js';
import { schemaChecker } from './support/schemas.js';

const grids = { calibrated: new Grid('calibrated'), reference: new Grid('reference') };
const filesOf = (folder) => nonEmpty(readJson(folder, 'manifest.json').files);
const pagesOf = (folder) =>
  readText(folder, 'pages.ndjson')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

for (const [estimator, grid] of Object.entries(grids)) {
  const folder = grid.export('json');
  const data = await openDataset(folder);
  const check = schemaChecker(folder);

  describe(`the JSON export under ${estimator}`, () => {
    test('every document is valid under the schema that it names', () => {
      const documents = filesOf(folder)
        .map(({ path }) => path)
        .filter((path) => !/^(schemas|client)\/|\.svg$/.test(path));
      assert.equal(documents.length, 9 + 8 + 8 + 5); // indexes, models, devices, workloads
      for (const path of ['manifest.json', ...documents]) {
        const document = readJson(folder, path);
        const [, name] = posix
          .join(dirname(path), document.$schema)
          .match(/^schemas\/(\w+)\.schema\.json$/);
        check(name, document);
      }
    });

    test('rows are valid under the definitions of their columns', () => {
      const checkRows = (name, columns, rows) =>
        nonEmpty(rows).forEach((row) => check(name, record(columns, row)));
      const shards = data.indexes.models.all.map(({ slug }) =>
        readJson(folder, `models/${slug}.json`),
      );
      const [{ columns: names }] = shards;
      const rowsOf = (table) => shards.flatMap((shard) => shard[table]);
      const needs = rowsOf('needs').flatMap(Object.values).flat();
      const { $defs } = readJson(folder, 'schemas/shard.schema.json');
      const parts = ['Need', 'Setup', 'ShardNeed'];
      assert.deepEqual(
        names.needs,
        parts.flatMap((part) => $defs[part].required),
      );
      for (const part of parts)
        for (const row of nonEmpty(needs))
          check(`shard#${part}`, members(record(names.needs, row), $defs[part].required));
      // A step's row ends in the two keys of its command.
      checkRows('shard#Step', names.steps.slice(0, -2), rowsOf('steps'));
      checkRows('shard#Upgrade', names.upgrades, rowsOf('upgrades'));
      const { support } = data.indexes;
      checkRows('support#Support', support.columns, Object.values(support.hardware).flat());
      const { columns, rows } = readJson(folder, 'measurements.json');
      checkRows('measurements#Measurement', columns, rows);
    });

    test('the shards hold every row of the results view', async () => {
      const rows = nonEmpty(grid.sql('SELECT * FROM results'));
      assert.equal(rows.length, readJson(folder, 'manifest.json').counts.results);
      for (const row of rows) {
        const results = await data.results(row.model);
        const exported = results.viewRow(results.result(row.hardware, row.workload, row.quant));
        assert.deepEqual({ ...exported, limits: exported.limits.join(' ') }, row);
      }
    });

    test("the devices' summaries are the rankings view, in its order", () => {
      const expected =
        grid.sql(`SELECT hardware, workload, mode, model, quant, fit, grade, score, rank_score,
          decode_tok_s, ttft_ms, max_users, tok_s_per_usd, tok_s_per_watt FROM rankings
        ORDER BY hardware, workload, mode, rank_score DESC, decode_tok_s DESC, model`);
      const modes = data.indexes.modes.all.map(({ slug }) => slug);
      const exported = data.indexes.hardware.all.flatMap(({ slug: hardware }) => {
        const { columns, workloads } = readJson(folder, `hardware/${hardware}.json`);
        return Object.keys(workloads)
          .sort()
          .flatMap((workload) =>
            [...modes].sort().flatMap((mode) =>
              workloads[workload].rankings[mode].map((place) => {
                const row = record(columns, workloads[workload].rows[place]);
                const whole = {
                  ...row,
                  hardware,
                  workload,
                  mode,
                  rank_score: row.rank_scores[modes.indexOf(mode)],
                };
                return Object.fromEntries(
                  Object.keys(expected[0]).map((name) => [name, whole[name]]),
                );
              }),
            ),
          );
      });
      assert.deepEqual(exported, nonEmpty(expected));
    });

    test('prices.json and the shards give the machine_prices and costs views', async () => {
      for (const { hardware, machine_usd, ...row } of nonEmpty(
        grid.sql('SELECT * FROM machine_prices'),
      )) {
        assert.deepEqual(devicePrices(data.indexes, hardware), row, `${hardware} ${machine_usd}`);
      }
      const rows = grid.sql('SELECT * FROM costs');
      assert.equal(rows.length > 0, estimator === 'calibrated');
      const shared = readJson(folder, 'schemas/page.schema.json').$defs.Cost.required;
      for (const row of rows) {
        const levels = costRows(await data.results(row.model), row.hardware, row.workload);
        const level = levels.find(({ users }) => users === row.users);
        assert.deepEqual(level, members(row, shared), JSON.stringify(row));
      }
    });

    test('the heat maps hold the fits of best_fits', async () => {
      for (const { model, hardware, workload, fit } of nonEmpty(
        grid.sql('SELECT * FROM best_fits'),
      )) {
        const heat = await data.heatMap(workload);
        assert.equal(heat.fits[heat.models[model][heat.hardware.indexOf(hardware)]], fit);
      }
    });

    test("a page made from a shard is the program's own page", async () => {
      const quants = data.indexes.quants.all.map(({ slug }) => slug);
      const workloads = data.indexes.workloads.all.map(({ slug }) => slug);
      const choices = [
        {},
        { workload: 'rag' },
        ...quants.map((quant, place) => ({ quant, workload: workloads[place % workloads.length] })),
      ];
      for (const choice of choices) {
        const options = Object.entries(choice).flatMap(([name, value]) => [`--${name}`, value]);
        const lines = grid
          .run('export', '--format', 'pages', '--out', '-', ...options)
          .trimEnd()
          .split('\n');
        assert.equal(lines.length, 8 * 8);
        for (const page of lines.map((line) => JSON.parse(line))) {
          check('page', page);
          // Under a filter, a page is still the plan's if that has the quant that was kept.
          const asked = page.plan.is_best ? { workload: choice.workload } : choice;
          assert.deepEqual(await data.page(page.model.slug, page.hardware.slug, asked), page);
        }
      }
      for (const { slug: mode } of data.indexes.modes.all) {
        assert.deepEqual(
          await data.page('gemma-3-27b', 'two-4090s', { mode }),
          grid.show('gemma-3-27b', 'two-4090s', { mode }),
        );
      }
    });
  });
}

describe('any export', () => {
  const grid = grids.calibrated;

  test('lists the size and the hash of each file as it is stored', () => {
    const folder = grid.export('site', '--gzip');
    for (const { path, bytes, sha256 } of filesOf(folder)) {
      const stored = readFileSync(join(folder, path));
      assert.deepEqual(
        [stored.length, createHash('sha256').update(stored).digest('hex')],
        [bytes, sha256],
        path,
      );
    }
  });

  test('unpacks to the same bytes with --gzip', () => {
    for (const format of [
      ['json'],
      ['csv'],
      ['pages', '--ndjson', '--quant', 'Q8_0', '--hardware', 'rtx-*'],
    ]) {
      const [plain, packed] = [grid.export(...format), grid.export(...format, '--gzip')];
      const paths = filesOf(packed)
        .map(({ path }) => path)
        .filter((path) => path.endsWith('.gz'));
      assert.ok(paths.length > 0);
      for (const path of paths)
        assert.equal(readText(packed, path), readText(plain, path.slice(0, -3)));
    }
  });

  test('pages are the documents of show --json, as files or as lines', () => {
    const filter = ['--model', 'llama-3.3-70b,markup-*', '--hardware', 'rtx-4090-24gb'];
    const files = grid.export('pages', ...filter);
    const expected = ['llama-3.3-70b', 'markup-on-a-page'].map((model) =>
      grid.show(model, 'rtx-4090-24gb'),
    );
    assert.deepEqual(pagesOf(grid.export('pages', '--ndjson', ...filter)), expected);
    for (const page of expected) assert.deepEqual(readJson(files, `${page.slug}.json`), page);
  });

  test('a filtered export still fills its pages, with advice that names what it left out', async () => {
    const folder = grid.export(
      'json',
      '--hardware',
      'rtx-3060*',
      '--quant',
      'q8_0,F16',
      '--workload',
      'chat',
    );
    const page = await (
      await openDataset(folder)
    ).page('llama-3.3-70b', 'rtx-3060-12gb', { quant: 'Q8_0' });
    const whole = grid.show('llama-3.3-70b', 'rtx-3060-12gb', { quant: 'Q8_0', workload: 'chat' });
    assert.deepEqual(
      page.quants.map(({ quant }) => quant),
      ['Q8_0', 'F16'],
    );
    assert.deepEqual(
      [page.result, page.upgrades, page.more_models, page.best_hardware, page.alternatives],
      [
        whole.result,
        nonEmpty(whole.upgrades),
        nonEmpty(whole.more_models),
        { ...whole.best_hardware, best: nonEmpty(whole.best_hardware.best) },
        nonEmpty(whole.alternatives),
      ],
    );
  });

  test("strangers' text survives, and cannot end a script element or start a command", async () => {
    const folder = grid.export('json');
    assert.doesNotMatch(readText(folder, 'models.json'), /</);
    const data = await openDataset(folder);
    for (const { slug, name } of strangers.models)
      assert.equal(data.indexes.models.get(slug).name, name);
    const [{ command }] = (
      await data.page('markup-on-a-page', 'rtx-4090-24gb', { quant: 'Q4_K_M' })
    ).commands;
    const standIn = 'ollama() { test "$1" = run || cat "$4"; }';
    const modelfile = execFileSync('sh', ['-c', `${standIn}; ${command}; rm fitgrid.Modelfile`], {
      encoding: 'utf8',
      cwd: `${folder}/..`,
    });
    assert.equal(modelfile.split('\n')[0], `FROM ${strangers.models[0].ollama}`);
  });

  test('the examples in docs/exports.md run', () => {
    const folder = grid.export('json');
    const examples = [...readText(sourceRoot, 'docs/exports.md').matchAll(/```js\n(.*?)```/gs)];
    const [byClient, byHand] = examples.map(([, code], place) => {
      writeFileSync(join(folder, `example-${place}.mjs`), code);
      return execFileSync(process.execPath, [`example-${place}.mjs`], {
        cwd: folder,
        encoding: 'utf8',
      });
    });
    const page = grid.show('llama-3.1-8b', 'rtx-4090-24gb', { workload: 'chat' });
    for (const text of [page.title, page.verdict.text, page.plan.command])
      assert.ok(byClient.includes(text), text);
    const row = page.quants.find(({ quant }) => quant === 'Q4_K_M');
    assert.equal(byHand, `${row.fit} ${row.decode_tok_s}\n`);
  });
});
