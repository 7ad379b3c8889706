// Variants, in the JSON export and the client.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Grid, openDataset, nonEmpty } from './support/grid.js';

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
// Enough lists of files for two parts.
const sizes = { Q2_K: 3.18e9, Q3_K_M: 4.02e9, Q4_0: 4.66e9, Q5_K_M: 5.73e9, BF16: 16.07e9 };
const singles = Object.entries(sizes).map(([label, bytes]) => ({
  variant_of: model,
  gguf_repo: `singles/${'Long-'.repeat(14)}${label}_GGUF`,
  context_limit: 8192,
  files: { [label]: bytes },
}));
const variants = [
  ...crowd,
  ...singles,
  { variant_of: model, mlx_repo: 'someone/Tune-6bit' },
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
const folder = grid.export('json');
const dataset = await openDataset(folder);
const bard = 'hf-bartowski--drummer_bard-8b-gguf';

test("a variant's answer is its row of variant_fits", async () => {
  for (const slug of [bard, 'ours', 'hf-crowd--tune-1999-gguf']) {
    for (const device of devices) {
      const { workloads } = await dataset.variants.page(slug, device);
      for (const { name, fit_text, workload } of nonEmpty(workloads)) {
        assert.ok(name && fit_text);
        const { result, plan } = await dataset.variants.page(slug, device, workload);
        const { quant, fit, grade, score, required_gib, decode_tok_s, ttft_ms } = result;
        const { label, command } = plan;
        const own = {
          quant,
          label,
          fit,
          grade,
          score,
          required_gib,
          decode_tok_s,
          ttft_ms,
          command,
        };
        const rows = grid.sql(
          `SELECT ${Object.keys(own)} FROM variant_fits
           WHERE (variant, hardware, workload) = ('${slug}', '${device}', '${workload}')`,
        );
        assert.deepEqual([own], rows);
      }
    }
  }
});

test("a variant's page has the members of show that rest on its plans", async () => {
  const lists = 'SELECT min(slug) AS slug FROM _variants GROUP BY file_list_id';
  const slugs = grid.sql(lists).map(({ slug }) => slug);
  assert.ok(slugs.includes(bard) && slugs.includes('ours'));
  for (const slug of slugs.filter((each) => !each.includes('bnb'))) {
    for (const [device, workload] of [
      [devices[0], 'rag'],
      [devices[1], 'coding'],
    ]) {
      const { variant, ...page } = await dataset.variants.page(slug, device, workload);
      const shown = grid.show(slug, device, { workload });
      // A list's plans know nothing of plain results, and its sizes are any of its variants'.
      for (const quant of ['recommended_quant', 'highest_quant']) shown.result[quant] = null;
      shown.plan.weights_bytes = null;
      assert.equal(variant.slug, slug);
      assert.ok(page.memory && page.commands && page.faq && page.workloads);
      for (const name of Object.keys(page))
        assert.deepEqual(page[name], shown[name], `${slug} ${name}`);
    }
  }
});

test("a model's lists of files share a few files", () => {
  assert.equal(grid.sql('SELECT * FROM _file_lists').length, 10);
  assert.deepEqual(readdirSync(join(folder, 'variants/plans', model)), ['0.json', '1.json']);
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
