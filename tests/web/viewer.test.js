import assert from 'node:assert/strict';
import { after, afterEach, test } from 'node:test';
import { launchChromium, redrawn, serve, watchedTab } from './support/browser.js';
import { Grid, strangers } from './support/grid.js';

const grid = new Grid();
const site = await serve(grid.export('site'));
const browser = await launchChromium();
const { tab, problems } = await watchedTab(browser, site);
after(() => browser.close());
afterEach(() => assert.deepEqual(problems.splice(0), []));

async function visit(address, on = tab, origin = site) {
  const url = `${origin}#/${address}`;
  await redrawn(on, () => (on.url() === url ? on.reload() : on.goto(url)));
}

const figure = (column) => tab.textContent(`[data-figure=${column}]`);
const cells = (section, column) =>
  tab.locator(`[data-section=${section}] tbody [data-column=${column}]`).allTextContents();

/** The text is the value to one decimal, with its unit. */
function assertShows(text, value, unit) {
  if (value === null) return assert.equal(text, '—');
  assert.match(text, new RegExp(`^-?\\d+\\.\\d ${unit}$`));
  assert.ok(Math.abs(parseFloat(text) - value) < 0.0501, `${text} for ${value}`);
}

/** Every sentence of `show --json` must be on the screen. */
async function assertSaysAllOf(page, on = tab) {
  const text = await on.textContent('main');
  const sentences = [
    page.title,
    page.mode.description,
    page.demo?.warm_reply,
    ...[
      page.verdict,
      page.grade,
      page.evidence,
      page.summary,
      page.limits.headline,
      ...Object.values(page.labels),
      ...page.limits.notes,
      ...page.marks,
    ].map((part) => part.text),
    ...page.improvements.flatMap((step) => [step.text, step.gain]),
    ...page.commands.flatMap(({ command, note }) => [command, note]),
    ...page.faq.flatMap(({ question, answer }) => [question, answer]),
    ...[page.more_models, page.upgrades, ...Object.values(page.best_hardware)]
      .flat()
      .map(({ name }) => name),
  ];
  for (const sentence of sentences.filter(Boolean)) assert.ok(text.includes(sentence), sentence);
}

test("a pair's page has the database's figures and the sentences of show", async () => {
  for (const [model, hardware] of [
    ['gemma-3-27b', 'rtx-4090-24gb'],
    ['gpt-oss-120b', 'rtx-3060-12gb'],
    ['deepseek-v3-671b', 'm4-max-128gb'],
  ]) {
    await visit(`can-run/${model}-on-${hardware}`);
    const pair = `model = '${model}' AND hardware = '${hardware}'`;
    const [best] = grid.sql(`SELECT * FROM best_fits WHERE ${pair} AND workload = 'coding'`);
    assertShows(await figure('decode_tok_s'), best.decode_tok_s, 'tok/s');
    assertShows(await figure('required_gib'), best.required_gib, 'GiB');
    for (const [section, rows] of Object.entries({
      quants: grid.sql(
        `SELECT * FROM results WHERE ${pair} AND workload = 'coding' ORDER BY (SELECT id FROM _quants WHERE slug = quant)`,
      ),
      workloads: grid.sql(
        `SELECT * FROM best_fits WHERE ${pair} ORDER BY (SELECT id FROM _workloads WHERE slug = workload)`,
      ),
    })) {
      const [speeds, sizes] = [
        await cells(section, 'decode_tok_s'),
        await cells(section, 'required_gib'),
      ];
      assert.equal(speeds.length, rows.length);
      rows.forEach((row, place) => {
        assertShows(speeds[place], row.decode_tok_s, 'tok/s');
        assertShows(sizes[place], row.required_gib, 'GiB');
      });
    }
    await assertSaysAllOf(grid.show(model, hardware));
  }
});

test('the memory bar and the error band are drawn to the figures', async () => {
  await visit('can-run/llama-3.1-8b-on-rtx-4090-24gb');
  const { result } = grid.show('llama-3.1-8b', 'rtx-4090-24gb');
  const width = async (selector) => (await tab.locator(selector).boundingBox()).width;
  const share = (await width('.memory-bar .weights_gib')) / (await width('.memory-bar'));
  assert.ok(Math.abs(share - result.weights_gib / result.available_gib) < 0.005);
  const [low, high] = (await tab.textContent('[data-band=decode_tok_s] .note')).split(' to ');
  assertShows(`${low} tok/s`, result.decode_low_tok_s, 'tok/s');
  assertShows(high, result.decode_high_tok_s, 'tok/s');
});

test('the selectors change the page, keep the focus, and survive a reload', async () => {
  await visit('can-run/gemma-3-27b-on-two-4090s');
  await redrawn(tab, () => tab.selectOption('#quant', 'Q3_K_S'));
  await redrawn(tab, () => tab.click('#mode-scale_out'));
  await tab.focus('#workload-coding');
  await redrawn(tab, () => tab.keyboard.press('ArrowLeft'));
  assert.equal(await tab.evaluate(() => document.activeElement.id), 'workload-chat');
  const page = grid.show('gemma-3-27b', 'two-4090s', {
    quant: 'Q3_K_S',
    workload: 'chat',
    mode: 'scale_out',
  });
  await assertSaysAllOf(page);
  await redrawn(tab, () => tab.reload());
  await assertSaysAllOf(page);
  assert.deepEqual(
    await cells('more_models', 'model'),
    page.more_models.map(({ name }) => name),
  );
});

test('a pair can be found by keyboard alone', async () => {
  await visit('');
  await tab.focus('#pick-model');
  await tab.keyboard.type('70b llama3.3');
  await tab.keyboard.press('Enter');
  await tab.keyboard.press('Tab');
  await tab.keyboard.type('4090');
  await tab.keyboard.press('ArrowDown');
  await redrawn(tab, () => tab.keyboard.press('Enter'));
  assert.equal(tab.url(), `${site}#/can-run/llama-3.3-70b-on-rtx-4090-24gb`);
});

test('the demo waits for the first token, then types at the predicted speed', async () => {
  const { tab: timed } = await watchedTab(browser, site);
  await timed.clock.install({ time: 0 });
  await visit('can-run/llama-3.1-8b-on-rtx-3060-12gb', timed);
  await timed.clock.pauseAt(3_600_000);
  const { demo } = grid.show('llama-3.1-8b', 'rtx-3060-12gb');
  const typedTokens = async () => (await timed.locator('.typed').first().textContent()).length / 4;
  await timed.dispatchEvent('#play', 'click');
  await timed.clock.fastForward(demo.cold_start_ms - 50);
  assert.equal(await typedTokens(), 0);
  await timed.clock.fastForward(550);
  assert.ok(Math.abs((await typedTokens()) - demo.decode_tok_s / 2) < 2);
  await timed.clock.fastForward(600_000);
  assert.deepEqual(await timed.locator('.typed').allTextContents(), [
    demo.cold_reply,
    demo.warm_reply,
  ]);
  await timed.close();
});

test("a device's and a model's rankings are the database's, and can be sorted", async () => {
  const names = (view, key, condition, order) =>
    grid
      .sql(
        `SELECT v.name FROM rankings r JOIN ${view} v ON v.slug = r.${key} WHERE ${condition} ORDER BY ${order}, r.rank_score DESC, r.decode_tok_s DESC, v.slug`,
      )
      .map(({ name }) => name);
  await visit('hardware/h100-sxm-80gb?workload=rag&mode=light_api');
  const onDevice = "hardware = 'h100-sxm-80gb' AND workload = 'rag' AND mode = 'light_api'";
  assert.deepEqual(await cells('ranking', 'model'), names('models', 'model', onDevice, 'NULL'));
  await redrawn(tab, () => tab.click('#sort-decode_tok_s'));
  assert.deepEqual(
    await cells('ranking', 'model'),
    names('models', 'model', onDevice, 'decode_tok_s DESC'),
  );

  await visit('model/llama-3.1-8b?sort=launch_price_usd');
  const forModel = "model = 'llama-3.1-8b' AND workload = 'coding' AND mode = 'balanced'";
  assert.deepEqual(
    await cells('ranking', 'hardware'),
    names('hardware', 'hardware', forModel, 'r.launch_price_usd NULLS LAST'),
  );
  await tab.fill('#filter', 'h100');
  assert.equal((await cells('ranking', 'hardware')).length, 1);
});

test('the heat map colours each pair by its fit, and leads to its page', async () => {
  await visit('heatmap?workload=chat');
  const pairs =
    grid.sql(`SELECT model, hardware, fit FROM best_fits JOIN models m ON m.slug = model JOIN hardware h ON h.slug = hardware
    WHERE workload = 'chat' ORDER BY m.params_b, model, h.memory_gib`);
  const fits = await tab.evaluate(() => {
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
  await tab.focus('#map');
  for (const key of ['Shift+ArrowUp', 'Shift+ArrowLeft', 'ArrowRight'])
    await tab.keyboard.press(key);
  await redrawn(tab, () => tab.keyboard.press('Enter'));
  assert.equal(
    tab.url(),
    `${site}#/can-run/${pairs[1].model}-on-${pairs[1].hardware}?workload=chat`,
  );
});

test('the accuracy view has the plot and the runs', async () => {
  await visit('accuracy');
  await tab.locator('.plot').evaluate((image) => image.decode());
  const runs = grid.sql('SELECT * FROM measurements');
  assertShows((await cells('runs', 'est_decode_tok_s'))[0], runs[0].est_decode_tok_s, 'tok/s');
});

test('the snippet embeds a card that fits 400 by 180', async () => {
  await visit('can-run/gpt-oss-120b-on-cpu-ddr5-5600-2ch-64gb?quant=Q4_K_M');
  const address = 'embed/gpt-oss-120b-on-cpu-ddr5-5600-2ch-64gb?quant=Q4_K_M';
  assert.ok(
    (await tab.textContent('[data-section=embed] code')).startsWith(
      `<iframe src="${site}#/${address}" width="400" height="180"`,
    ),
  );
  await tab.click('[data-section=embed] summary');
  const card = tab.frameLocator('iframe').locator('.embed-card');
  const page = grid.show('gpt-oss-120b', 'cpu-ddr5-5600-2ch-64gb', { quant: 'Q4_K_M' });
  assert.ok((await card.textContent()).includes(page.verdict.text));
  assert.deepEqual(
    await card.evaluate(() => [
      document.documentElement.scrollWidth,
      document.documentElement.scrollHeight,
    ]),
    [400, 180],
  );
});

test("strangers' names, and addresses, show as text in every view", async () => {
  const [{ slug, name }] = strangers.models;
  for (const address of [
    `can-run/${slug}-on-odd.card`,
    `model/${slug}`,
    'hardware/odd.card',
    `embed/${slug}-on-odd.card`,
    '',
  ]) {
    await visit(address);
    assert.ok((await tab.textContent('main')).includes(name), address);
    assert.equal(await tab.locator('main img, main b:text-is("Odd")').count(), 0);
  }
  await tab.fill('#pick-model', 'onerror');
  assert.equal(await tab.textContent('#pick-model-0 span'), name);
  for (const address of [
    'model/<img src=x>',
    'can-run/llama-7b-on-..',
    'can-run/llama-7b-on-odd.card?quant=__proto__',
    'toString',
  ]) {
    await visit(address);
    assert.equal(await tab.textContent('h1'), 'Not found', address);
  }
});

test('no view is wider than a phone, and the theme follows the system until it is switched', async () => {
  const phone = await watchedTab(browser, site, {
    viewport: { width: 360, height: 740 },
    colorScheme: 'dark',
  });
  for (const address of [
    '',
    'can-run/llama-3.3-70b-on-rtx-4090-24gb',
    'model/gemma-3-27b',
    'hardware/two-4090s',
    'heatmap',
    'accuracy',
  ]) {
    await visit(address, phone.tab);
    assert.equal(
      await phone.tab.evaluate(() => document.documentElement.scrollWidth),
      360,
      address,
    );
  }
  const redOfPage = () =>
    phone.tab.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await redOfPage()) < 50);
  await phone.tab.click('#theme');
  await redrawn(phone.tab, () => phone.tab.reload());
  assert.ok((await redOfPage()) > 200);
  assert.deepEqual(phone.problems, []);
});

test('a compressed site of reference results works from a subfolder', async () => {
  const reference = new Grid('reference');
  const subfolder = reference.export('site', '--gzip').slice(reference.folder.length + 1);
  const origin = `${await serve(reference.folder)}${subfolder}/`;
  const other = await watchedTab(browser, origin);
  await visit('can-run/gemma-3-27b-on-arc-a770-16gb', other.tab, origin);
  await assertSaysAllOf(reference.show('gemma-3-27b', 'arc-a770-16gb'), other.tab);
  assert.deepEqual(other.problems, []);
});
