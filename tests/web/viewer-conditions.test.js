// Every view on a phone and under axe-core; slow and failing networks; addresses as people type them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import axe from 'axe-core';
import { drawn } from './support/browser.js';
import { openedSite, phone } from './support/site.js';

const { browser, host, problems, newTab, tab, open } = await openedSite();
const views = [
  '',
  'can-run/gemma-3-27b-on-rtx-4090-24gb/',
  'can-run/llama-3.3-70b-on-rtx-4090-24gb/?workload=chat',
  'can-run/deepseek-v3-671b-on-arc-a770-16gb/',
  'model/gemma-3-27b/',
  'hardware/rtx-4090-24gb/',
  'model/',
  'hardware/',
  'compare/?hardware=rtx-4090-24gb,m4-max-128gb',
  'heatmap/',
  'accuracy/',
  'credits/',
  'model/llama/',
  'embed/?pair=gemma-3-27b-on-rtx-4090-24gb',
];

test('no view is wider than the smallest phone, and axe-core finds nothing serious, light or dark', async () => {
  for (const options of [
    { ...phone, viewport: { width: 320, height: 640 }, colorScheme: 'dark' },
    { colorScheme: 'light' },
  ]) {
    const reader = await newTab(options);
    for (const address of views) {
      await open(address, reader);
      await reader.evaluate(() =>
        document
          .querySelectorAll('details:not([name], :has(+ * iframe), [data-section=embed] *)')
          .forEach((part) => (part.open = true)),
      );
      assert.equal(
        await reader.evaluate(() => document.documentElement.scrollWidth),
        reader.viewportSize().width,
        address,
      );
      const { violations } = await reader.evaluate(
        `${axe.source}; Promise.all(document.getAnimations().map((a) => a.finished)).then(() => axe.run({ preload: false, resultTypes: ['violations'] }))`,
      );
      const serious = violations.filter(
        ({ impact }) => impact === 'serious' || impact === 'critical',
      );
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
        [],
        address,
      );
    }
    await reader.close();
  }
});

test("on a phone a table's name, fit, speed and price are in view, and the name stays", async () => {
  const small = await newTab(phone);
  const isInView = (cell) => {
    const [box, frame] = [cell, cell.closest('section')].map((part) =>
      part.getBoundingClientRect(),
    );
    return box.left >= frame.left && box.right <= frame.right - 8;
  };
  for (const [address, section, count] of [
    ['model/gemma-3-27b/', 'ranking', 4],
    ['hardware/rtx-4090-24gb/', 'ranking', 3],
    ...['quants', 'workloads', 'upgrades', 'best'].map((name) => [
      'can-run/llama-3.3-70b-on-rtx-4090-24gb/',
      name,
      3,
    ]),
  ]) {
    await open(address, small);
    const row = small.locator(`[data-section=${section}] tbody tr`).first().locator('> *');
    assert.match(await row.nth(2).textContent(), /tok\/s|—/);
    for (let place = 0; place < count; ++place)
      assert.ok(await row.nth(place).evaluate(isInView), `${section} ${place}`);
    await row.last().scrollIntoViewIfNeeded();
    assert.ok(await row.first().evaluate(isInView));
  }
});

test('the theme follows the system until it is switched', async () => {
  const dark = await newTab({ colorScheme: 'dark' });
  const redOfPage = () =>
    dark.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  await open('', dark);
  assert.ok((await redOfPage()) < 50);
  await dark.click('#theme');
  await drawn(dark, () => dark.reload());
  assert.ok((await redOfPage()) > 200);
});

test('a slow load shows progress and stills the old page, and the last choice wins', async () => {
  await open('hardware/rtx-4090-24gb/');
  let release;
  const held = new Promise((resolve) => (release = resolve));
  host.intercept = (path) => path.startsWith('light/parts/') && held;
  await tab.click('tbody a');
  await tab.waitForSelector('#loading');
  assert.ok(await tab.locator('[data-section=ranking]').evaluate((part) => part.inert));
  await drawn(tab, () => tab.click('nav >> text=Accuracy'));
  const late = tab.waitForResponse(/light\/parts/);
  release();
  await (await late).finished();
  assert.equal(await tab.textContent('h1'), 'How close the speeds are');
  assert.ok(await tab.isHidden('#loading'));
});

test('a failing network gets plain words and a retry, whichever file fails', async () => {
  for (const broken of [
    'light/site',
    'light/parts',
    'light/templates',
    'viewer/main.js',
    'light/catalog',
  ]) {
    const reader = await newTab();
    host.intercept = (path) => path.startsWith(broken);
    await reader.goto(`${host.url}can-run/Llama-7B-on-odd.card/`);
    await reader.waitForSelector('#failure');
    assert.match(
      await reader.textContent('#failure'),
      /could not be loaded\. Check your connection/,
    );
    host.intercept = () => false;
    await drawn(reader, () => reader.click('#retry'));
    assert.match(await reader.textContent('h1'), /^Can Llama/, broken);
    await reader.close();
  }
  assert.deepEqual(
    problems.splice(0).filter((text) => !text.startsWith('console:')),
    [],
  );
});

test('a layout that allows no script from a blob still gets the viewer', async () => {
  const reader = await (await browser.newContext()).newPage();
  await reader.route('**/can-run/**', async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace("script-src 'self' blob:;", '');
    await route.fulfill({ response, body });
  });
  host.sent.length = 0;
  await open('can-run/Llama-7B-on-odd.card/', reader);
  assert.match(await reader.textContent('h1'), /^Can Llama/);
  assert.ok(host.sent.some(({ path }) => path === 'viewer/main.js'));
  await reader.close();
});

test('an address is forgiven its case, its spelling and a choice that does not exist', async () => {
  for (const [typed, meant] of [
    ['#/model/Llama-3.3-70B', 'model/llama-3.3-70b/'],
    [
      'can-run/gemma-3-27b-on-rtx-4090-24gb/?workload=Chat&quant=q8_0',
      'can-run/gemma-3-27b-on-rtx-4090-24gb/?workload=chat&quant=Q8_0',
    ],
    ['can-run/Gemma 3 27B on 4090', 'can-run/gemma-3-27b-on-rtx-4090-24gb/'],
    ['hardware/h100?workload=knitting&quant=__proto__', 'hardware/h100-sxm-80gb/'],
  ]) {
    await open(typed);
    assert.equal(tab.url(), host.url + meant);
  }
  await open('model/llama/?workload=knitting');
  await drawn(tab, () => tab.click('main >> text=Llama 3.3 70B'));
  assert.equal(tab.url(), `${host.url}model/llama-3.3-70b/`);
});
