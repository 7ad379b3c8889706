// The site's files, read without a browser.

import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  Grid,
  nonEmpty,
  openDataset,
  openLight,
  readJson,
  readText,
  strangers,
} from './support/grid.js';
import { baseUrl, found, siteWithPairs } from './support/site.js';

const grid = new Grid();
const pathsOf = (folder) => readJson(folder, 'manifest.json').files.map(({ path }) => path);

/** Follows every link from the front page, and gives the addresses of the pages that it reaches. */
function crawl(folder) {
  const [pages, pairs] = [
    new Set([baseUrl]),
    grid.sql("SELECT model || '-on-' || hardware AS slug FROM best_fits").map(({ slug }) => slug),
  ];
  for (const page of pages) {
    const html = readText(folder, `${page.slice(baseUrl.length)}index.html`);
    assert.deepEqual(found(html, /rel="canonical" href="(.*?)"/g), [page]);
    for (const link of found(
      html.replace(/<a href="[^"]*" rel="noreferrer"/g, ''),
      /(?:href|src)="(.*?)"/g,
    )) {
      const { origin, pathname, hash } = new URL(link, page);
      const url = origin + pathname;
      const path = url.slice(baseUrl.length);
      const hasFile = existsSync(join(folder, path));
      assert.ok(
        url.startsWith(baseUrl) && (hasFile || pairs.includes(/^can-run\/(.*)\/$/.exec(path)?.[1])),
        `${link} in ${page}`,
      );
      assert.ok(!hash.startsWith('#/'), link);
      if (hasFile && url.endsWith('/')) pages.add(url);
    }
  }
  return [...pages].sort();
}

test('a crawl finds no broken link, and reaches the pages of the sitemap', () => {
  for (const folder of [
    siteWithPairs(grid, 9),
    grid.export('site', '--base-url', baseUrl, '--model', 'llama-3.*', '--hardware', 'rtx-*,m4-*'),
  ]) {
    const listed = found(readText(folder, 'sitemap.xml'), /<loc>(.*?)<\/loc>/g);
    const pages = pathsOf(folder).filter(
      (path) => path.endsWith('index.html') && !path.startsWith('embed/'),
    );
    assert.deepEqual(listed, pages.map((path) => baseUrl + path.replace('index.html', '')).sort());
    const isRunning = (url) =>
      !/can-run/.test(url) ||
      /data-section="demo"/.test(readText(folder, `${url.slice(baseUrl.length)}index.html`));
    assert.deepEqual(crawl(folder).filter(isRunning), nonEmpty(listed.filter(isRunning)));
  }
});

test('every model and device has a page, and pairs fill the file budget', () => {
  const paths = pathsOf(siteWithPairs(grid, 9, '--lean'));
  for (const [view, folder] of [
    ['models', 'model'],
    ['hardware', 'hardware'],
  ])
    for (const { slug } of grid.sql(`SELECT slug FROM ${view}`))
      assert.ok(paths.includes(`${folder}/${slug}/index.html`), slug);
  const pairs = paths.filter((path) => path.startsWith('can-run/'));
  assert.equal(pairs.length, 9);
  // What many download on what many own, but nothing that is far too large.
  for (const model of ['llama-3.1-8b', 'gemma-3-27b'])
    assert.ok(pairs.includes(`can-run/${model}-on-rtx-4090-24gb/index.html`), model);
  assert.ok(!pairs.includes('can-run/llama-7b-on-h100-sxm-80gb/index.html'));
  assert.ok(!pairs.includes('can-run/deepseek-v3-671b-on-rtx-3060-12gb/index.html'));
  assert.ok(!paths.some((path) => path.startsWith('models/')));
});

test('a site without --lean has every file of the JSON export, byte for byte', () => {
  const site = readJson(grid.export('site', '--base-url', baseUrl), 'manifest.json').files;
  for (const file of nonEmpty(readJson(grid.export('json'), 'manifest.json').files))
    assert.deepEqual(
      site.find(({ path }) => path === file.path),
      file,
    );
});

test("a pair's head has its answer and its questions, with strangers' names as text", () => {
  const base = "https://example.com/r&d's/";
  const folder = grid.export('site', '--base-url', base.slice(0, -1));
  for (const { slug } of strangers.models) {
    const page = grid.show(slug, 'odd.card');
    const html = readText(folder, `can-run/${slug}-on-odd.card/index.html`);
    assert.deepEqual(found(html, /<title.*?>(.*?)<\/title>/g), [`${page.title} · fitgrid`]);
    assert.deepEqual(found(html, /name="description" content="(.*?)"/g), [
      `${page.verdict.text}. ${page.summary.text}`,
    ]);
    const { mainEntity } = JSON.parse(/ld\+json">(.*?)<\/script/s.exec(html)[1]);
    assert.deepEqual(
      mainEntity.map(({ name, acceptedAnswer }) => [name, acceptedAnswer.text]),
      nonEmpty(page.faq).map(({ question, answer }) => [question, answer]),
    );
    assert.doesNotMatch(html, /<img|<b>Odd/);
  }
  assert.ok(
    readText(folder, 'sitemap.xml').includes(
      '<loc>https://example.com/r&amp;d&apos;s/model/llama-7b/</loc>',
    ),
  );
});

test('a page made from the light data is the page of show', async () => {
  const manyParts = new Grid('calibrated', {
    model: (slug) => /^(gemma-3-27b|llama-3.3-70b|gemma-3-4b)$/.test(slug),
    device: (slug) => /^rtx-[34]0[6-9]0-/.test(slug),
  });
  for (const source of [manyParts, new Grid('reference')]) {
    const folder = source.export('site', '--lean');
    for (const [model, hardware, choice] of [
      ['gemma-3-27b', 'rtx-3060-12gb', {}],
      ['gemma-3-27b', 'two-4090s', { workload: 'chat', mode: 'scale_out', quant: 'Q8_0' }],
      ['llama-3.3-70b', 'rtx-4090-24gb', { workload: 'rag' }],
      ['constructor', 'odd.card', {}],
    ])
      assert.deepEqual(
        await (await openLight(folder)).page(model, hardware, choice),
        source.show(model, hardware, choice),
      );
  }
});

test('the light data gives the pages of the whole shards, under every choice', async () => {
  for (const options of [[], ['--workload', 'chat,rag']]) {
    const folder = grid.export('site', ...options);
    const [light, whole] = [await openLight(folder), await openDataset(folder)];
    const choices = [
      { workload: 'rag', quant: 'Q4_K_M' },
      { workload: 'chat', ram: 16 },
    ];
    if (!options.length) choices.push({ context: 4096, ram: 0 });
    for (const { model, hardware } of grid.sql('SELECT DISTINCT model, hardware FROM best_fits')) {
      const { shard } = await whole.results(model);
      for (const choice of choices.filter(
        ({ context }) => !context || shard.tasks.some((task) => task.context_tokens === context),
      ))
        assert.deepEqual(
          await light.page(model, hardware, choice),
          await whole.page(model, hardware, choice),
        );
    }
  }
});

function templates(files) {
  const folder = mkdtempSync(join(grid.folder, 'templates-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return ['--templates', folder];
}

test("a team's templates replace ours, in the HTML and for the viewer", () => {
  const own = templates({
    'pair.mustache': '\ufeff<h1>{{title}}</h1>\r\n{{> mine}}',
    'mine.mustache': '<p>{{shown result.required_gib}} for {{model.name}}</p>',
  });
  const folder = grid.export('site', '--base-url', baseUrl, ...own);
  const { result } = grid.show('llama-7b', 'odd.card');
  const [, size] = /<\/h1>\n<p>(.*) GiB for L/.exec(
    readText(folder, 'can-run/llama-7b-on-odd.card/index.html'),
  );
  assert.ok(Math.abs(size - result.required_gib) < 0.0501);
  assert.match(readJson(folder, 'light/templates/pair.json.gz'), /^<h1>.*\n<p>.*<\/p>$/);
});

test('wrong options and templates are refused by name, and nothing is written', () => {
  const real = ['--base-url', baseUrl];
  for (const [options, status, message] of [
    [['--base-url', 'example.com'], 2, /does not start with https/],
    [['--base-url', 'https://'], 2, /no host/],
    [['--base-url', 'https://example.com//a'], 2, /doubled slash/],
    [['--base-url', 'https://example.com/?a="b"'], 2, /percent-encoded/],
    [['--max-files', '5000'], 2, /goes with --base-url/],
    [[...real, '--max-files', '10'], 2, /too few: this site takes \d+/],
    [['--templates', 'nowhere'], 2, /nowhere: No such file/],
    [templates({ 'pair.html': '' }), 2, /no \.mustache file/],
    [templates({ 'pair.mustache': '{{#faq}}' }), 3, /pair\.mustache: Unclosed section "faq"/],
    [templates({ 'pair.mustache': '{{> pickr}}' }), 3, /pair\.mustache.*Did you mean picker/],
    [templates({ 'pair.mustache': '{{> pair}}' }), 3, /pair\.mustache: it includes itself/],
    [
      templates({ 'pair.mustache': Buffer.from('caf\xe9', 'latin1') }),
      3,
      /pair\.mustache: it is not in UTF-8/,
    ],
    [
      [...real, ...templates({ 'pair.mustache': '{{say nothing}}' })],
      3,
      /pair\.mustache.*viewer\.nothing/,
    ],
    [
      [...real, ...templates({ 'pair.mustache': '{{upper title}}' })],
      3,
      /pair\.mustache.*is no helper/,
    ],
  ]) {
    assert.throws(() => grid.run('export', '--format', 'site', '--out', 'none', ...options), {
      status,
      stderr: message,
    });
    assert.ok(!existsSync(join(grid.folder, 'none')));
  }
  assert.throws(() => grid.export('json', '--lean'), {
    status: 2,
    stderr: /go with --format site/,
  });
});
