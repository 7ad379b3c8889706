// Variants, on the site.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawn, handlerOf } from './support/browser.js';
import { Grid, readText } from './support/grid.js';
import { assertShows, baseUrl, found, openedSite } from './support/site.js';

const model = 'llama-3.1-8b';
const variants = Array.from({ length: 12 }, (_, index) => ({
  variant_of: model,
  gguf_repo: `crowd/Bard-${index}-8B-GGUF`,
  downloads: index,
  files: { Q4_K_M: { weights_bytes: 4.92e9, file_name: `Bard-${index}.Q4_K_M.gguf` } },
}));
const { grid, folder, host, tab, open } = await openedSite(
  new Grid('calibrated', {
    model: (slug) => slug === model,
    device: (slug) => slug === 'rtx-3060-12gb',
    strange: [],
    variants,
  }),
);
const fitOf = (slug) =>
  grid.sql(`SELECT * FROM variant_fits WHERE variant = '${slug}' AND workload = 'coding'`)[0];
const [rare, common] = [0, 11].map((index) => `hf-crowd--bard-${index}-8b-gguf`);

async function assertAnswersFor(slug) {
  await drawn(tab, () => tab.waitForURL(`${host.url}can-run/${slug}-on-rtx-3060-12gb/`));
  assertShows(
    await tab.textContent('[data-figure=decode_tok_s]'),
    fitOf(slug).decode_tok_s,
    'tok/s',
  );
  assert.equal(await tab.textContent('[data-section=commands] code'), fitOf(slug).command);
}

test("the search finds a variant by its repo, and a model's page lists the most downloaded", async () => {
  await open('hardware/rtx-3060-12gb/');
  await tab.fill('#pick-model', 'https://huggingface.co/crowd/Bard-0-8B-GGUF');
  await tab.keyboard.press('Enter');
  await assertAnswersFor(rare);
  await open(`model/${model}/`);
  await drawn(tab, () => tab.click('[data-section=variants] a'));
  await drawn(tab, () => tab.click('main .directory a'));
  await assertAnswersFor(common);
});

test('the handler gives every variant real HTML, and links to them as the files do', async () => {
  const handle = await handlerOf(folder, (path) => path.endsWith('.html'));
  const get = (address) => handle(new Request(baseUrl + address));
  const reply = await get(`can-run/${rare}-on-rtx-3060-12gb/`);
  assert.equal(reply.status, 200);
  const text = await reply.text();
  assert.equal(found(text, /<code>(.*?)<\/code>/g)[0], fitOf(rare).command);
  const sections = found(text, /data-section="(.*?)"/g);
  for (const section of ['verdict', 'memory', 'speed', 'limits', 'workloads', 'faq', 'score'])
    assert.ok(sections.includes(section), section);
  for (const address of [`model/${model}/`, `can-run/${model}-on-rtx-3060-12gb/`]) {
    const html = await (await get(address)).text();
    assert.ok(html.includes(common));
    assert.equal(html, readText(folder, `${address}index.html`));
  }
});
