// Finding one's machine and one's model, and what a view says when something is amiss.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawn } from './support/browser.js';
import { Grid, nonEmpty, readText, sourceRoot } from './support/grid.js';
import { openedSite, phone } from './support/site.js';

const { grid, host, newTab, tab, open, cells } = await openedSite(
  new Grid('calibrated', {
    model: (slug) => /^(llama-3.1-8b|gemma-3-27b|llama-3.2-11b.*|kimi-k2|qwen-3-.*b)$/.test(slug),
    device: (slug) =>
      /^(m[124](-8c)?-16gb|m1-max-64gb|instinct-mi300x-192gb|rtx-4090-24gb|rtx-2080-8gb)$/.test(
        slug,
      ),
    strange: [],
  }),
  2,
);
const arrived = (address) => drawn(tab, () => tab.waitForURL(host.url + address));

test('"MacBook Air, 16 GB" lists the machines by name and year, and says how to tell', async () => {
  await open('');
  await tab.locator('#pick-hardware').pressSequentially('MacBook Air, 16 GB');
  await tab.waitForSelector('#pick-hardware-list >> text=About This Mac');
  const machines = [
    'MacBook Air M4 2025',
    'MacBook Air M4 2025',
    'MacBook Air M2 2022, 2023',
    'MacBook Air M2 2022, 2023',
    'MacBook Air M1 2020',
  ];
  assert.deepEqual(await tab.locator('#pick-hardware-list span').allTextContents(), machines);
  assert.equal(await tab.textContent('#pick-hardware-3 small'), '16.0 GiB · 8-core GPU');
  await tab.click('#pick-hardware-2');
  await arrived('hardware/m2-16gb/');
  assert.match(await tab.textContent('[data-sold-as]'), /MacBook Air M2 2022/);

  await open('hardware/MacBook Air, 16 GB');
  assert.deepEqual(await tab.locator('[data-missing] li a').allTextContents(), machines);
  await open('hardware/rtx-2080-8gb/');
  assert.equal(await tab.locator('[data-sold-as]').count(), 0);
});

test('a whole name counts when the other box is clicked, and a box that is clicked starts afresh', async () => {
  await open('');
  await tab.click('#pick-model');
  await tab.keyboard.type('Llama 3.1 8B');
  await tab.click('#pick-hardware');
  await arrived('model/llama-3.1-8b/');
  await tab.keyboard.type('4090');
  await tab.keyboard.press('Enter');
  await arrived('can-run/llama-3.1-8b-on-rtx-4090-24gb/');
  for (const typed of ['qwen', 'gemma']) {
    await tab.click('#pick-model');
    await tab.keyboard.type(typed);
    assert.equal(await tab.inputValue('#pick-model'), typed);
    await tab.click('footer');
  }
});

test('what no runtime loads is unsupported, and not too heavy, in every view', async () => {
  const [{ model }] = grid.sql(
    "SELECT model FROM best_fits GROUP BY 1 HAVING sum(fit = 'unsupported') = count(*)",
  );
  const plain = await newTab({ javaScriptEnabled: false });
  await plain.goto(`${host.url}model/${model}/`);
  assert.match(await plain.textContent('[data-empty]'), /unsupported/);
  for (const [address, part] of [
    [`model/${model}/?workload=chat`, '[data-empty]'],
    [`hardware/m1-max-64gb/?name=${model}`, '[data-misses]'],
    [`compare/?hardware=m1-max-64gb,m4-16gb&models=${model}`, '[data-pairs]'],
  ]) {
    await open(address);
    assert.match(await tab.textContent(part), /unsupported/i);
    assert.doesNotMatch(await tab.textContent(part), /too heavy/i);
  }
});

test('a filter by name keeps what it names, and the heading counts what is left', async () => {
  await open('hardware/rtx-4090-24gb/?name=kimi k2');
  assert.equal(await tab.locator('[data-empty]').count(), 0);
  assert.match(await tab.textContent('[data-misses]'), /Too heavy: Kimi K2/);
  await open('model/llama-3.1-8b/?name=m1');
  assert.deepEqual((await cells('ranking', 'hardware')).sort(), [
    'Apple M1 16GB',
    'Apple M1 Max 64GB',
  ]);
  assert.match(await tab.textContent('[data-section=ranking] h2'), /^2 of \d+ devices/);
});

test('what is chosen before the scripts arrive stays chosen', async () => {
  const slow = await newTab();
  let release;
  const held = new Promise((resolve) => (release = resolve));
  host.intercept = (path) => path.startsWith('viewer/main.js') && held;
  await slow.goto(`${host.url}model/llama-3.1-8b/`, { waitUntil: 'commit' });
  await slow.click('#workload-rag');
  await slow.fill('#filter', 'm1');
  release();
  await drawn(slow, () => slow.waitForURL(/workload=rag/));
  assert.deepEqual(
    [await slow.isChecked('#workload-rag'), await slow.inputValue('#filter')],
    [true, 'm1'],
  );
  assert.equal((await cells('ranking', 'hardware', slow)).length, 2);
  assert.match(await slow.textContent('[data-section=ranking] .note'), /RAG/);
});

test("a comparison keeps its columns' names in view, and outlives an unknown name", async () => {
  const small = await newTab(phone);
  await open('compare/?hardware=rtx-4090-24gb,voodoo 5,m1-max-64gb', small);
  assert.match(await small.textContent('[data-unknown]'), /No device here is called “voodoo 5”/);
  assert.equal(await small.locator('.compared thead th').count(), 2);
  await small.locator('[data-pairs] tr').last().scrollIntoViewIfNeeded();
  const { y } = await small.locator('.compared thead th').first().boundingBox();
  assert.ok(y >= 0 && y < phone.viewport.height);
  assert.ok((await small.locator('[data-facts] tr').first().boundingBox()).y < y);
  await drawn(small, () => small.click('[data-unknown] p a'));
  assert.equal(new URL(small.url()).search, '?hardware=rtx-4090-24gb,m1-max-64gb');
});

test("a tap on the heat map shows the pair's link on the screen", async () => {
  const small = await newTab({ ...phone, viewport: { width: 320, height: 568 } });
  await open('heatmap/', small);
  for (const block of ['start', 'end']) {
    await small.locator('#map').evaluate((map, at) => map.scrollIntoView({ block: at }), block);
    const { x, y, width, height } = await small.locator('#map').boundingBox();
    await small.touchscreen.tap(x + width - 30, Math.max(y, 0) + height / 2);
    const link = await small.locator('.readout a').boundingBox();
    assert.ok(link.y >= 0 && link.y + link.height <= 568, block);
  }
});

test("until a cell is chosen, nothing covers the heat map's names", async () => {
  const reader = await newTab({ ...phone, viewport: { width: 390, height: 760 } });
  await open('heatmap/', reader);
  const [map, hint] = [
    await reader.locator('#map').boundingBox(),
    await reader.locator('.readout').boundingBox(),
  ];
  assert.ok(map.y + map.height > 760 && hint.y >= map.y + map.height - 1);
  await reader.close();
});

test('the accuracy page leads with the error on sources that were left out', async () => {
  await open('accuracy/');
  const manual = readText(sourceRoot, 'docs/accuracy.md');
  for (const metric of ['decode', 'prefill']) {
    const [, error] = new RegExp(`^${metric} +tier A +\\d+ +([\\d.]+)%`, 'm').exec(manual);
    assert.equal(await tab.textContent(`[data-figure=left_out_${metric}]`), `${Number(error)}%`);
  }
  assert.equal(await tab.getAttribute('main section', 'data-section'), 'left_out');
});

test('a "No" page has no command and no factors, and half an address opens its model', async () => {
  await open('can-run/kimi-k2-on-m1-16gb/');
  assert.doesNotMatch(await tab.textContent('main'), /\bcommand\b/i);
  const factors = await tab.locator('.ledger dd:has-text("×")').allTextContents();
  assert.deepEqual(nonEmpty(factors), ['× 0']);
  await open('can-run/gemma-3-27b/');
  assert.equal(tab.url(), `${host.url}model/gemma-3-27b/`);
});
