// The picker, the rankings, comparisons, the heat map and the accuracy view.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawn } from './support/browser.js';
import { Grid } from './support/grid.js';
import { assertShows, openedSite } from './support/site.js';

const { grid, host, newTab, tab, open, cells } = await openedSite(
  new Grid('calibrated', {
    model: (slug) =>
      /^(llama-7b|llama-3.1-8b|hermes-3.*8b|qwen-3-32b|qwq-32b|llama-3.3-70b|deepseek-v3-671b)$/.test(
        slug,
      ),
    device: (slug) => /^(rtx-[345]0|m4-)/.test(slug),
  }),
);
const arrived = (address) => drawn(tab, () => tab.waitForURL(host.url + address));

async function type(text, ...keys) {
  await tab.keyboard.type(text);
  for (const key of keys) await tab.keyboard.press(key);
}

test('a pair is found by keyboard alone, by the names that show takes', async () => {
  for (const [model, key, hardware] of [
    ['Llama 3.1 8B', 'Enter', '4090'],
    ['Qwen 3 32B', 'Tab', '4090 D'],
  ]) {
    await open('');
    for (let stop = 0; stop < 9; ++stop) await tab.keyboard.press('Tab');
    await type(model, key);
    const { slug, model: picked } = grid.show(model, hardware);
    await arrived(`model/${picked.slug}/`);
    if (key === 'Enter') await tab.keyboard.press('Tab');
    await type(hardware, 'Enter');
    await arrived(`can-run/${slug}/`);
  }
});

test('a name that means several is not guessed at, and what is typed is kept', async () => {
  await open('can-run/llama-7b-on-rtx-4090-24gb/');
  await tab.click('#pick-hardware');
  await type('m4 max');
  await tab.waitForSelector('#pick-hardware-1');
  await tab.keyboard.press('Tab');
  assert.equal(await tab.inputValue('#pick-hardware'), 'm4 max');
  await tab.fill('#pick-hardware', '5090');
  await tab.keyboard.press('Enter');
  await arrived('can-run/llama-7b-on-rtx-5090-32gb/');
  await type('5080');
  assert.equal(await tab.inputValue('#pick-hardware'), '5080');
});

test('typing during a slow load is kept, and Enter waits for the names', async () => {
  const slow = await newTab();
  let release;
  const held = new Promise((resolve) => (release = resolve));
  host.intercept = (path) => /main\.js|light\//.test(path) && held;
  await slow.goto(`${host.url}#/model/llama-7b`, { waitUntil: 'commit' });
  await slow.locator('#pick-hardware').pressSequentially('rtx 50');
  release();
  await drawn(slow);
  await slow.keyboard.type('80');
  assert.equal(await slow.inputValue('#pick-hardware'), 'rtx 5080');
  await slow.keyboard.press('Enter');
  await slow.waitForURL(`${host.url}can-run/llama-7b-on-rtx-5080-16gb/`);
});

test("the visitor's GPU is guessed from WebGL, unless the browser is vague", async () => {
  for (const [renderer, slugs] of [
    [
      'ANGLE (NVIDIA, NVIDIA GeForce RTX 4090 (0x00002684) Direct3D11 vs_5_0 ps_5_0, D3D11)',
      ['rtx-4090-24gb'],
    ],
    [
      'ANGLE (NVIDIA Corporation, NVIDIA GeForce RTX 4090 Laptop GPU/PCIe/SSE2, OpenGL 4.5.0)',
      ['rtx-4090-laptop-16gb'],
    ],
    [
      'ANGLE (Apple, ANGLE Metal Renderer: Apple M4, Unspecified Version)',
      ['m4-16gb', 'm4-24gb', 'm4-32gb', 'm4-8c-16gb', 'm4-8c-24gb'],
    ],
    ['NVIDIA GeForce RTX 3080, or similar', []],
  ]) {
    const visitor = await newTab();
    await visitor.addInitScript((name) => {
      HTMLCanvasElement.prototype.getContext = () => ({
        getExtension: (id) => (/debug/.test(id) ? {} : null),
        getParameter: () => name,
      });
    }, renderer);
    await open('', visitor);
    await (slugs.length
      ? visitor.waitForSelector('[data-guess]')
      : visitor.waitForLoadState('networkidle'));
    const links = await visitor
      .locator('[data-guess] a')
      .evaluateAll((all) => all.map(({ href }) => href));
    assert.deepEqual(
      links,
      slugs.map((slug) => `${host.url}hardware/${slug}/`),
    );
    await visitor.close();
  }
});

const names = (view, key, condition, order = 'NULL') =>
  grid
    .sql(
      `SELECT v.name FROM rankings r JOIN ${view} v ON v.slug = r.${key} WHERE ${condition} ORDER BY ${order}, r.rank_score DESC, r.decode_tok_s DESC, v.slug`,
    )
    .map(({ name }) => name);
const price = '(SELECT machine_usd FROM machine_prices WHERE hardware = v.slug)';
const forModel = "model = 'qwen-3-32b' AND workload = 'coding' AND mode = 'balanced'";

test("rankings are the database's, and price sorts the cheapest first", async () => {
  await open('hardware/rtx-4090-24gb/?workload=rag&mode=light_api');
  const onDevice = "hardware = 'rtx-4090-24gb' AND workload = 'rag' AND mode = 'light_api'";
  assert.deepEqual(await cells('ranking', 'model'), names('models', 'model', onDevice));
  await drawn(tab, () => tab.click('#sort-decode_tok_s'));
  assert.deepEqual(
    await cells('ranking', 'model'),
    names('models', 'model', onDevice, 'decode_tok_s DESC'),
  );
  await open('model/qwen-3-32b/');
  for (const order of ['', 'DESC']) {
    await drawn(tab, () => tab.click('#sort-machine_usd'));
    assert.deepEqual(
      await cells('ranking', 'hardware'),
      names('hardware', 'hardware', forModel, `${price} ${order} NULLS LAST`),
    );
  }
  await tab.click('[data-section=terms] summary');
  assert.ok(await tab.isVisible('text=How fast the reply is written'));
});

test('each filter keeps what SQL keeps, in the table and in the plot of price against speed', async () => {
  for (const [act, condition] of [
    [() => tab.fill('#min_speed', '20'), 'decode_tok_s >= 20'],
    [() => tab.fill('#max_price', '2000'), `${price} <= 2000`],
  ]) {
    await open('model/qwen-3-32b/');
    await drawn(tab, act);
    const kept = (more) => names('hardware', 'hardware', `${forModel} AND ${condition} ${more}`);
    assert.ok(
      kept('').length > 1 && kept('').length < names('hardware', 'hardware', forModel).length,
    );
    assert.deepEqual(await cells('ranking', 'hardware'), kept(''));
    const dots = await tab.locator('.dot title').allTextContents();
    assert.deepEqual(
      dots.map((text) => text.split(' · ')[0]),
      kept(`AND ${price} > 0`),
    );
  }
});

test('an empty ranking says whether the name is wrong, the model too heavy, or a filter too tight', async () => {
  const says = async (query, part) => (
    await open(`hardware/rtx-3060-12gb/?${query}`),
    tab.textContent(part)
  );
  assert.match(await says('name=lamma', '[data-empty]'), /No model here is called “lamma”/);
  assert.match(await says('name=deepseek', '[data-misses]'), /Too heavy: DeepSeek/);
  assert.match(await says('min_speed=9999', '[data-empty]'), /none passes these filters/);
});

test('filters and the place survive Back, a reload and a new workload; a cleared filter stays so', async () => {
  await open('model/llama-3.1-8b/');
  await drawn(tab, () => tab.locator('#filter').pressSequentially('rtx'));
  await drawn(tab, () => tab.click('#workload-chat'));
  const link = tab.locator('[data-section=ranking] tbody a').nth(25);
  await link.scrollIntoViewIfNeeded();
  const state = () =>
    tab.evaluate(() => [document.querySelector('#filter').value, scrollY, location.search]);
  const before = await state();
  assert.ok(before[0] === 'rtx' && before[1] > 500);
  await drawn(tab, () => link.click());
  assert.equal(await tab.evaluate(() => scrollY), 0);
  await tab.goBack();
  await tab.waitForSelector('main[aria-busy=false] #filter');
  assert.deepEqual(await state(), before);
  await drawn(tab, () => tab.reload());
  assert.deepEqual(await state(), before);
  await drawn(tab, () => tab.fill('#filter', ''));
  await drawn(tab, () => tab.click('#workload-rag'));
  assert.equal(new URL(tab.url()).search, '?workload=rag');
});

test('devices and models are compared side by side, at an address that can be shared', async () => {
  await open('compare/?hardware=rtx-4090-24gb');
  await tab.focus('#pick-hardware');
  await type('m4 max 128', 'Enter');
  await arrived('compare/?hardware=rtx-4090-24gb,m4-max-128gb');
  assert.ok((await tab.locator('[data-pairs] tr').count()) > 5);
  await tab.focus('#pick-model');
  await type('llama 3.3 70b', 'Enter');
  await arrived('compare/?hardware=rtx-4090-24gb,m4-max-128gb&models=llama-3.3-70b');
  for (const address of [
    tab.url().slice(host.url.length),
    'compare/?models=Llama+3.1+8B,qwen-3-32b&hardware=5090',
  ]) {
    await open(address);
    const links = await tab
      .locator('[data-pairs] td a')
      .evaluateAll((all) => all.map(({ pathname }) => pathname.split('/').at(-2)));
    const speeds = await cells('compare', 'decode_tok_s');
    assert.deepEqual([speeds.length, links.length], [2, 2]);
    links.forEach((slug, at) =>
      assertShows(speeds[at], grid.show(...slug.split('-on-')).result.decode_tok_s, 'tok/s'),
    );
  }
  await drawn(tab, () => tab.getByRole('link', { name: 'Remove Qwen 3 32B' }).click());
  assert.equal(new URL(tab.url()).search, '?models=llama-3.1-8b&hardware=rtx-5090-32gb');
});

test('the heat map colours each pair by its fit, and a click opens the cell that is named', async () => {
  const pairs =
    grid.sql(`SELECT model, hardware, fit FROM best_fits JOIN models m ON m.slug = model JOIN hardware h ON h.slug = hardware
    WHERE workload = 'chat' ORDER BY m.params_b, model, h.memory_gib, h.memory_kind, h.bandwidth_gb_s, hardware`);
  const columns = grid.sql('SELECT slug FROM hardware').length;
  const pageOf = ({ model, hardware }) =>
    `${host.url}can-run/${model}-on-${hardware}/?workload=chat`;
  for (const deviceScaleFactor of [1.5, 2]) {
    const sharp = await newTab({ deviceScaleFactor, viewport: { width: 1400, height: 900 } });
    await open('heatmap/?workload=chat', sharp);
    const fits = await sharp.evaluate(() => {
      const legend = [...document.querySelectorAll('.fit-legend .fit')];
      const fitOf = new Map(
        legend.map((key) => [getComputedStyle(key, '::before').backgroundColor, key.classList[1]]),
      );
      const canvas = document.querySelector('canvas');
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return Array.from({ length: data.length / 4 }, (_, at) =>
        fitOf.get(`rgb(${data.slice(at * 4, at * 4 + 3).join(', ')})`),
      );
    });
    assert.deepEqual(
      fits,
      pairs.map(({ fit }) => fit),
    );
    for (const [row, column, within] of [
      [2, 30, 0.02],
      [5, 33, 0.98],
      [3, 28, 0.5],
    ]) {
      const box = await sharp.locator('canvas').boundingBox();
      const cell = box.width / columns;
      assert.ok(cell >= 16);
      await drawn(sharp, () =>
        sharp.mouse.click(box.x + (column + within) * cell, box.y + (row + within) * cell),
      );
      assert.equal(sharp.url(), pageOf(pairs[row * columns + column]));
      await sharp.goBack();
      await sharp.waitForSelector('main[aria-busy=false] canvas');
    }
    await sharp.close();
  }
  await open('heatmap/?workload=chat&zoom=out');
  await drawn(tab, () => tab.click('canvas'));
  assert.ok(await tab.isVisible('.names.left'));
  await drawn(tab, () => tab.fill('#model', 'qwq'));
  await drawn(tab, () => tab.fill('#device', '5080 16gb'));
  await tab.focus('#map');
  await type('', 'Shift+ArrowRight', 'Enter');
  await arrived('can-run/qwq-32b-on-rtx-5080-16gb/?workload=chat');
});

test("the accuracy view has the overall error, and each run's depth and source", async () => {
  await open('accuracy/?all=1');
  await tab.locator('.accuracy-plot').evaluate((image) => image.decode());
  const runs = grid.sql('SELECT * FROM measurements');
  const errors = grid.sql(
    'SELECT abs(decode_error_pct) AS size FROM measurements WHERE size NOT NULL ORDER BY 1',
  );
  const median = parseFloat(await tab.textContent('[data-fitted=decode]'));
  for (const side of [1, -1])
    assert.ok(
      errors.filter(({ size }) => side * (size - median) > 0.05).length <= errors.length / 2,
    );
  assertShows((await cells('runs', 'est_decode_tok_s'))[0], runs[0].est_decode_tok_s, 'tok/s');
  assert.deepEqual(
    (await cells('runs', 'depth_tokens')).map((text) => text === '—'),
    runs.map((run) => run.depth_tokens === null),
  );
  const sources = await tab
    .locator('[data-column=source] a')
    .evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  assert.deepEqual(
    sources,
    runs.map(({ source }) => source).filter((source) => /^http\S+$/.test(source)),
  );
});
