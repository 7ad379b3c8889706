// server/handler.js, without a browser.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { handlerOf } from './support/browser.js';
import { Grid, nonEmpty, readJson, readText, strangers } from './support/grid.js';
import { assertShows, baseUrl, found, siteWithPairs } from './support/site.js';

const grid = new Grid();
const folder = siteWithPairs(grid, 3, '--lean');
const handle = await handlerOf(folder);
const get = (address, options) => handle(new Request(baseUrl + address, options));
const textOf = async (address) => (await get(address)).text();
const pairs = grid
  .sql("SELECT DISTINCT model || '-on-' || hardware AS slug FROM best_fits")
  .map(({ slug }) => slug);

test('the HTML that it renders is that of the exported file, byte for byte', async () => {
  for (const [source, ...options] of [[grid, '--gzip'], [new Grid('reference')]]) {
    const whole = source.export('site', '--base-url', baseUrl, '--lean', ...options);
    const render = await handlerOf(whole, (path) => path.endsWith('.html'));
    const pages = readJson(whole, 'manifest.json')
      .files.map(({ path }) => path)
      .filter((path) => /^((can-run|model|hardware|credits)\/.*)?index\.html$/.test(path));
    assert.ok(pages.length > pairs.length);
    for (const path of pages) {
      const reply = await render(new Request(baseUrl + path.replace('index.html', '')));
      assert.equal(await reply.text(), readText(whole, path), path);
    }
  }
});

test('every pair has status 200, its answer and its og: tags, and may be indexed', async () => {
  for (const slug of pairs) {
    const reply = await get(`can-run/${slug}/`);
    const html = await reply.text();
    assert.equal(reply.status, 200);
    assert.match(reply.headers.get('content-type'), /^text\/html/);
    assert.doesNotMatch(html, /noindex/);
    assert.deepEqual(found(html, /"og:url" content="(.*?)"/g), [`${baseUrl}can-run/${slug}/`]);
  }
  const page = grid.show('deepseek-v3-671b', 'odd.card');
  const html = await textOf(`can-run/${page.slug}/`);
  assert.deepEqual(found(html, /"og:(?:title|description)" content="(.*?)"/g), [
    page.title,
    `${page.verdict.text}. ${page.summary.text}`,
  ]);
});

test('its sitemap lists every pair, and each page that the exported one does', async () => {
  const locations = (xml) => found(xml, /<loc>(.*?)<\/loc>/g);
  const maps = nonEmpty(locations(await textOf('sitemap.xml')));
  const texts = await Promise.all(maps.map((url) => textOf(url.slice(baseUrl.length))));
  const expected = new Set([
    ...locations(readText(folder, 'sitemap.xml')),
    ...pairs.map((slug) => `${baseUrl}can-run/${slug}/`),
  ]);
  assert.deepEqual(texts.flatMap(locations).sort(), [...expected].sort());
  assert.equal((await get('sitemap-2.xml')).status, 404);
});

test('a name leads to the tidy address, and what is no page is a 404', async () => {
  for (const [typed, meant] of [
    [
      'can-run/Gemma 3 27B on 4090?workload=Chat',
      'can-run/gemma-3-27b-on-rtx-4090-24gb/?workload=chat',
    ],
    ['can-run/gemma-3-27b/', 'model/gemma-3-27b/'],
    ['hardware/h100-sxm-80gb', 'hardware/h100-sxm-80gb/'],
    ['heatmap?workload=rag', 'heatmap/?workload=rag'],
  ]) {
    const { headers } = await get(typed);
    assert.equal(new URL(headers.get('location'), baseUrl + typed).href, baseUrl + meant);
  }
  for (const address of ['can-run/', 'can-run/x-on-y/', 'model/%E0/', 'toString/', 'a/b.c'])
    assert.equal((await get(address)).status, 404, address);
  assert.doesNotMatch(await textOf('model/<img src=x>/'), /<img/);
  assert.equal((await get('', { method: 'POST' })).status, 405);
  const head = await get('model/llama-7b/', { method: 'HEAD' });
  assert.deepEqual([head.status, await head.text()], [200, '']);
});

test('it asks to read only plain paths within the site', async () => {
  const asked = [];
  const watched = await handlerOf(folder, (path) => !asked.push(path));
  for (const address of ['..%2f..%2fdata/results.db', 'light//x', '.git/config', 'a%5c..%5cb'])
    assert.equal((await watched(new Request(baseUrl + address))).status, 404);
  assert.deepEqual(
    nonEmpty(asked).filter((path) => !/^light\/[\w/-]+\.json\.gz$/.test(path)),
    [],
  );
});

test('a running handler answers from a new export', async () => {
  const { createHandler } = await import(join(folder, 'server/handler.js'));
  let current = grid.export('site', '--base-url', baseUrl, '--lean', '--model', 'llama-7b');
  const follow = createHandler((path) => readFile(join(current, path)).catch(() => null));
  const request = new Request(`${baseUrl}can-run/constructor-on-odd.card/`);
  assert.equal((await follow(request)).status, 404);
  current = folder;
  assert.equal((await follow(request)).status, 200);
});

test('a badge is a small SVG with the answer, for a pair or for a model', async () => {
  const textsOf = async (address) => found(await textOf(address), /<text .*?>(.*?)<\/text>/g);
  const reply = await get('badge/llama-3.1-8b-on-rtx-4090-24gb.svg');
  assert.equal(reply.headers.get('content-type'), 'image/svg+xml');
  assert.ok((await reply.text()).length < 2000);
  const { hardware, fit, result } = grid.show('llama-3.1-8b', 'rtx-4090-24gb', { workload: 'rag' });
  const [label, message] = await textsOf('badge/llama-3.1-8b-on-rtx-4090-24gb.svg?workload=rag');
  assert.deepEqual([label, message.split(' · ')[0]], [hardware.name, fit.text]);
  assertShows(message.split(' · ')[1], result.decode_tok_s, 'tok/s');
  assert.deepEqual(await textsOf('badge/deepseek-v3-671b-on-odd.card.svg'), [
    strangers.hardware[0].name,
    'Too heavy',
  ]);
  assert.deepEqual(await textsOf('badge/gpt-oss-120b.svg'), ['Runs locally', 'in 80 GiB']);
  assert.equal((await get('badge/nothing.svg')).status, 404);
});
