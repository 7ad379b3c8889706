// A pair's page and its card, in a browser.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawn, serve, visit, watchedTab } from './support/browser.js';
import { Grid, nonEmpty, strangers } from './support/grid.js';
import { assertSaysAllOf, assertShows, openedSite, phone } from './support/site.js';

const { grid, host, browser, problems, newTab, tab, open, cells, pairs } = await openedSite();
const figure = (column) => tab.textContent(`[data-figure=${column}]`);

test("a pair's page has the database's figures and the sentences of show", async () => {
  for (const [model, hardware] of [
    ['gemma-3-27b', 'rtx-4090-24gb'],
    ['gpt-oss-120b', 'rtx-3060-12gb'],
    ['deepseek-v3-671b', 'arc-a770-16gb'],
  ]) {
    await open(`can-run/${model}-on-${hardware}/`);
    const page = grid.show(model, hardware);
    const pair = `model = '${model}' AND hardware = '${hardware}'`;
    const [best] = grid.sql(`SELECT * FROM best_fits WHERE ${pair} AND workload = 'coding'`);
    if (best.decode_tok_s) assertShows(await figure('decode_tok_s'), best.decode_tok_s, 'tok/s');
    assertShows(await figure('required_gib'), best.required_gib, 'GiB');
    for (const [section, rows] of Object.entries({
      quants: page.quants.flatMap(({ quant }) =>
        grid.sql(
          `SELECT * FROM results WHERE ${pair} AND workload = 'coding' AND quant = '${quant}'`,
        ),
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
      nonEmpty(rows).forEach((row, place) => {
        assertShows(speeds[place], row.decode_tok_s, 'tok/s');
        assertShows(sizes[place], row.required_gib, 'GiB');
      });
    }
    await assertSaysAllOf(page, tab);
  }
});

test('with JavaScript off a page has its answer, in the very markup that the viewer draws', async () => {
  const plain = await newTab({ javaScriptEnabled: false });
  /** All elements and text, but for what a script fills in. A link counts by where it leads. */
  const markup = (on) =>
    on.evaluate(() => {
      const main = document.querySelector('main').cloneNode(true);
      main.querySelectorAll('.scripted, [data-guess]').forEach((part) => part.remove());
      return [...main.querySelectorAll('*')].map((part) =>
        [
          part.tagName,
          part.getAttribute('class'),
          part.getAttribute('style'),
          part.href?.replace(/[?&]mode=balanced|#chosen/g, '').replace('/&', '/?'),
          part.children.length || part.textContent.replace(/\s+/g, ' ').trim(),
        ].join(' '),
      );
    });
  for (const address of [
    ...pairs.slice(0, 8),
    'model/llama-3.3-70b/',
    'hardware/odd.card/',
    'model/',
    'hardware/',
    '',
  ]) {
    await plain.goto(host.url + address);
    await open(`${address}?mode=balanced`);
    assert.deepEqual(await markup(plain), await markup(tab), address);
  }
  await plain.goto(`${host.url}can-run/gemma-3-27b-on-rtx-4090-24gb/`);
  await assertSaysAllOf(grid.show('gemma-3-27b', 'rtx-4090-24gb'), plain);
  assert.ok(await plain.isVisible('[data-section=commands] code'));
  assert.equal(await plain.locator('main :is(input, select):visible').count(), 0);
  await plain.click('[data-section=more_models] .onward');
  assert.equal(await plain.textContent('h1'), 'What can NVIDIA GeForce RTX 4090 24GB run?');
  for (const view of ['compare', 'heatmap', 'accuracy']) {
    await plain.goto(`${host.url}${view}/`);
    assert.match(await plain.textContent('noscript'), /needs JavaScript/);
  }
});

test('a page with a file loads no data; one without is drawn at the same kind of address', async () => {
  host.sent.length = 0;
  await open(`${pairs[0]}?utm_source=news`);
  assert.deepEqual(
    host.sent.filter(({ path }) => path.startsWith('light/')),
    [],
  );
  const address = 'can-run/deepseek-v3-671b-on-odd.card/';
  assert.ok(!pairs.includes(address));
  for (const typed of [address, `#/${address.slice(0, -1)}`, `index.html#/${address}`]) {
    await open(typed);
    assert.equal(tab.url(), host.url + address);
    assert.equal(await tab.title(), `${grid.show('deepseek-v3-671b', 'odd.card').title} · fitgrid`);
  }
});

test('"By workload" gives the context that show prints', async () => {
  await open('can-run/gemma-3-27b-on-rtx-3060-12gb/?quant=Q4_K_M');
  const lines = grid
    .run('show', 'gemma-3-27b', 'rtx-3060-12gb', '--quant', 'Q4_K_M')
    .split('By workload\n')[1]
    .split('\n')
    .slice(1, 6);
  const contexts = await cells('workloads', 'safe_context_tokens');
  assert.ok(contexts.some((text) => text.endsWith('offloaded')));
  assert.deepEqual(
    contexts,
    lines.map((line) => line.trim().split(/ {2,}/).at(-1).replace('-', '—')),
  );
});

test('on a phone the answer, its speed and the command start on the first screen', async () => {
  const small = await newTab(phone);
  await open('can-run/llama-3.1-8b-on-rtx-4090-24gb/', small);
  for (const part of ['.verdict', '[data-figure=decode_tok_s]', '[data-section=commands] code'])
    assert.ok((await small.locator(part).first().boundingBox()).y < phone.viewport.height, part);
});

test('what cannot run is not recommended, and a Mac says why it offers less', async () => {
  await open('can-run/llama-3.1-8b-on-rtx-3060-12gb/');
  assert.equal(await tab.locator('.tag.best').count(), 1);
  await open('can-run/deepseek-v3-671b-on-rtx-3060-12gb/');
  assert.equal(await tab.locator('.tag.best').count(), 0);
  await open('can-run/llama-7b-on-m4-max-128gb/');
  assert.match(
    await tab.textContent('[data-section=memory] .note'),
    /128\.0 GiB are shared with the system/,
  );
});

test('the memory bar and the error band are drawn to the figures', async () => {
  await open('can-run/llama-3.1-8b-on-rtx-4090-24gb/');
  const { result } = grid.show('llama-3.1-8b', 'rtx-4090-24gb');
  const width = async (selector) => (await tab.locator(selector).boundingBox()).width;
  const share = (await width('.memory-bar .weights_gib')) / (await width('.memory-bar'));
  assert.ok(Math.abs(share - result.weights_gib / result.available_gib) < 0.005);
  const [low, high] = (await tab.textContent('[data-band=decode_tok_s] .note')).split(' to ');
  assertShows(low, result.decode_low_tok_s, 'tok/s');
  assertShows(high, result.decode_high_tok_s, 'tok/s');
});

test('the selectors change the page, keep the focus, and survive a reload', async () => {
  await open('can-run/gemma-3-27b-on-two-4090s/');
  await drawn(tab, () => tab.selectOption('#quant', 'Q3_K_S'));
  await drawn(tab, () => tab.click('#mode-scale_out'));
  await tab.focus('#workload-coding');
  await drawn(tab, () => tab.keyboard.press('ArrowLeft'));
  assert.equal(await tab.evaluate(() => document.activeElement.id), 'workload-chat');
  const page = grid.show('gemma-3-27b', 'two-4090s', {
    quant: 'Q3_K_S',
    workload: 'chat',
    mode: 'scale_out',
  });
  await assertSaysAllOf(page, tab);
  await drawn(tab, () => tab.reload());
  await assertSaysAllOf(page, tab);
  assert.deepEqual(
    await cells('more_models', 'model'),
    page.more_models.map(({ name }) => name),
  );
});

test('the demo waits for the first token, then types at the predicted speed', async () => {
  const timed = await newTab();
  await timed.clock.install({ time: 0 });
  await open('can-run/llama-3.1-8b-on-rtx-3060-12gb/', timed);
  await timed.clock.pauseAt(3_600_000);
  const { demo } = grid.show('llama-3.1-8b', 'rtx-3060-12gb');
  for (const [place, button, waitMs, reply] of [
    [0, '#play', demo.ttft_ms, demo.warm_reply],
    [1, '#play-cold', demo.cold_start_ms, demo.cold_reply],
  ]) {
    const typed = () => timed.locator('.typed').nth(place).textContent();
    await timed.dispatchEvent(button, 'click');
    await timed.clock.fastForward(waitMs - 50);
    assert.equal(await typed(), '');
    await timed.clock.fastForward(550);
    assert.ok(Math.abs((await typed()).length / 4 - demo.decode_tok_s / 2) < 2);
    await timed.clock.fastForward(600_000);
    assert.equal(await typed(), reply);
  }
  await timed.close();
});

test('the card names its workload and source, and cuts no text, at old and new addresses', async () => {
  const pair = 'gpt-oss-120b-on-cpu-ddr5-5600-2ch-64gb';
  await open(`can-run/${pair}/?workload=chat`);
  assert.ok(
    (await tab.textContent('[data-section=embed] code')).startsWith(
      `<iframe src="${host.url}embed/?pair=${pair}&amp;workload=chat" width="400" height="180"`,
    ),
  );
  await tab.click('[data-section=embed] summary');
  assert.match(
    await tab.frameLocator('iframe').locator('.source').textContent(),
    /estimate by fitgrid · Chat/,
  );

  const framed = await newTab({ viewport: { width: 342, height: 180 } });
  for (const [address, model, hardware, choice] of [
    [`embed/?pair=${pair}`, 'gpt-oss-120b', 'cpu-ddr5-5600-2ch-64gb'],
    [
      'index.html#/embed/llama-3.3-70b-on-rtx-4090-24gb?quant=Q2_K',
      'llama-3.3-70b',
      'rtx-4090-24gb',
      { quant: 'Q2_K' },
    ],
  ]) {
    await framed.goto(host.url + address, { waitUntil: 'commit' });
    const { verdict, result } = grid.show(model, hardware, choice);
    assert.equal(await framed.textContent('.card .verdict'), verdict.text);
    assertShows(await framed.locator('dd').nth(1).textContent(), result.required_gib, 'GiB');
    const overflows = await framed.evaluate(
      () =>
        [...document.querySelectorAll('html, main *')].filter(
          (part) => part.scrollWidth > part.clientWidth && part.clientWidth,
        ).length,
    );
    assert.deepEqual(
      [overflows, await framed.evaluate(() => document.documentElement.scrollHeight)],
      [0, 180],
    );
  }
});

test("strangers' names, and addresses, show as text in every view", async () => {
  const [{ slug, name }] = strangers.models;
  for (const address of [
    `can-run/${slug}-on-odd.card/?workload=chat`,
    `model/${slug}/`,
    'hardware/odd.card/?workload=chat',
    `embed/?pair=${slug}-on-odd.card`,
    `compare/?models=${slug}&hardware=odd.card`,
    'heatmap/',
    'model/',
  ]) {
    await open(address);
    assert.ok((await tab.textContent('main')).includes(name), address);
    assert.equal(await tab.locator('main img, main b:text-is("Odd")').count(), 0);
  }
  await tab.fill('#pick-model', 'onerror');
  assert.equal(await tab.textContent('#pick-model-0 span'), name);
  for (const address of [
    'model/<svg onload=x>',
    'can-run/llama-7b-on-..',
    'model/%E0',
    'toString',
  ]) {
    await open(`#/${address}`);
    assert.equal(await tab.textContent('h1'), 'Not found', address);
  }
});

test('without a base URL, a compressed site of reference results works behind the "#"', async () => {
  const reference = new Grid('reference');
  const { url } = await serve(reference.export('site', '--gzip'), '/any/folder/');
  const other = await watchedTab(browser, url, {}, problems);
  await visit(other, `${url}#/can-run/gemma-3-27b-on-arc-a770-16gb`);
  await assertSaysAllOf(reference.show('gemma-3-27b', 'arc-a770-16gb'), other);
  await drawn(other, () => other.click('#workload-chat'));
  await drawn(other, () => other.click('nav >> text=Heat map'));
  assert.equal(other.url(), `${url}#/heatmap?workload=chat`);
  await other.waitForSelector('canvas');
});
