// Variants, in the JSON export and the client.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Grid, nonEmpty, openDataset } from './support/grid.js';

const model = 'llama-3.1-8b';
const devices = ['rtx-3060-12gb', 'm4-24gb'];
const gguf = (stem, label, bytes) => ({
  [label]: { weights_bytes: bytes, file_name: `${stem}.${label}.gguf` },
});
// Enough to fill several files of names.
const crowd = Array.from({ length: 2100 }, (_, index) => ({
  variant_of: model,
  gguf_repo: `crowd/Tune-${index}-GGUF`,
  downloads: index,
  files: gguf(`Tune-${index}`, 'Q4_K_M', 4.92e9),
}));
const variants = [
  ...crowd,
  {
    variant_of: model,
    gguf_repo: 'bartowski/Drummer_Bard-8B-GGUF',
    downloads: 9000,
    files: { ...gguf('Bard', 'IQ3_M', 3.78e9), ...gguf('Bard', 'Q8_0', 8.54e9) },
  },
  { slug: 'ours', name: 'In-house', variant_of: model, files: gguf("it's", 'Q6_K', 6.6e9) },
  { variant_of: model, hf_repo: 'someone/Tune-bnb-4bit' },
];
const grid = new Grid('calibrated', {
  model: (slug) => slug === model,
  device: (slug) => devices.includes(slug),
  built: [],
  strange: [],
  variants,
});
const dataset = await openDataset(grid.export('json'));
const bard = 'hf-bartowski--drummer_bard-8b-gguf';

test("a variant's answer is its row of variant_fits", async () => {
  for (const slug of [bard, 'ours', 'hf-crowd--tune-1999-gguf']) {
    for (const device of devices) {
      const { workloads } = await dataset.variants.page(slug, device);
      for (const { name, fit_text, ...fit } of nonEmpty(workloads)) {
        assert.ok(name && fit_text);
        const rows = grid.sql(
          `SELECT ${Object.keys(fit)} FROM variant_fits
           WHERE (variant, hardware, workload) = ('${slug}', '${device}', '${fit.workload}')`,
        );
        assert.deepEqual([fit], rows);
      }
    }
  }
});

test('one that no runtime loads is unsupported, and an unknown one is not there', async () => {
  const page = await dataset.variants.page('hf-someone--tune-bnb-4bit', devices[0]);
  assert.deepEqual([page.verdict.code, page.result], ['unsupported', null]);
  assert.equal(await dataset.variants.get('../models'), null);
  await assert.rejects(dataset.variants.page('nobody', devices[0]), /no variant/);
});

test('every variant is found by its slug, and by the names that people type', async () => {
  const rows = grid.sql('SELECT * FROM variants ORDER BY downloads DESC, slug');
  assert.deepEqual(await dataset.variants.of(model), rows);
  for (const row of rows.filter((_, place) => place % 50 === 0)) {
    assert.deepEqual(await dataset.variants.get(row.slug), row);
  }
  const first = async (text) => (await dataset.variants.search(text))[0]?.slug;
  for (const text of [
    'bard 8',
    'Bard.Q8_0.gguf',
    'bartowski/Drummer_Bard-8B-GGUF:IQ3_M',
    'https://huggingface.co/bartowski/Drummer_Bard-8B-GGUF/tree/main',
    bard,
  ]) {
    assert.equal(await first(text), bard, text);
  }
  assert.equal(await first('in house'), 'ours');
  const [whole, mostDownloaded] = await dataset.variants.search('tune-20');
  assert.deepEqual([whole.name, mostDownloaded.name], ['Tune-20-GGUF', 'Tune-2099-GGUF']);
  assert.equal(await first('other/Drummer_Bard-8B-GGUF'), undefined);
});

test("a model's page lists its ten most downloaded, as show does", async () => {
  const page = await dataset.page(model, devices[0]);
  assert.deepEqual(page.variants, grid.show(model, devices[0]).variants);
  assert.deepEqual(
    page.variants,
    grid.sql('SELECT * FROM variants ORDER BY downloads DESC LIMIT 10'),
  );
});
