// Follows every kind of link that stands beside a figure, and finds that figure where it leads.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawn, serveByHandler } from './support/browser.js';
import { Grid, nonEmpty } from './support/grid.js';
import { baseUrl, openedSite } from './support/site.js';

const { grid, folder, host, browser, pairs } = await openedSite(
  new Grid('calibrated', {
    model: (slug) =>
      /^(mistral-small.*24b|gemma-3-(4|27)b|gpt-oss-(20|120)b|llama-3.3-70b)$/.test(slug),
    device: (slug) => /^(rtx-3060-12gb|rtx-4090-24gb|m2-16gb|h100-sxm-80gb)$/.test(slug),
    strange: [],
  }),
  8,
);
const rendering = await serveByHandler(folder, new URL(baseUrl).pathname);
const starts = [
  ...grid
    .sql(
      `SELECT DISTINCT 'can-run/' || model || '-on-' || hardware || '/' AS path FROM best_fits
      WHERE hardware IN ('rtx-3060-12gb', 'm2-16gb')`,
    )
    .map(({ path }) => path),
  'can-run/gpt-oss-120b-on-rtx-3060-12gb/?ram=128&context=65536',
  'can-run/gemma-3-27b-on-rtx-3060-12gb/?ram=16&workload=rag',
  'can-run/gemma-3-27b-on-rtx-3060-12gb/?quant=Q8_0',
  'hardware/rtx-3060-12gb/',
  'hardware/rtx-3060-12gb/?ram=128&workload=chat',
  'hardware/rtx-3060-12gb/?min_context=65536',
  'model/gemma-3-27b/?on_device=1',
  'compare/?hardware=rtx-3060-12gb,m2-16gb&ram=16',
];

/** Runs in the page. A link's kind is its section and the choices in its address. */
function promisesOnPage() {
  return [...document.querySelectorAll('main a[href*="can-run/"]')].flatMap((link) => {
    const beside = link.closest('td, li, tr, [data-pick]');
    if (!beside) return [];
    const section = link.closest('[data-section]').dataset.section;
    const text = beside.querySelector('[data-gain]')?.textContent ?? beside.textContent;
    // The ladder's speeds are with the window full, so there the memory is what is promised.
    const pattern = section === 'context' ? /[\d,.]+ GiB/ : /[\d,.]+ tok\/s/;
    const figure = pattern.exec(
      text.replace(link.matches('li a') ? '' : link.textContent, ' '),
    )?.[0];
    const command = beside.querySelector('code')?.textContent;
    const kind = [location.search && 'chosen', section, ...new URL(link.href).searchParams.keys()];
    return figure ? { kind: kind.filter(Boolean).join(' '), href: link.href, figure, command } : [];
  });
}

/** Runs in the page, and spares going back to the one that had the link. */
function clickLinkTo(href) {
  const link = document.body.appendChild(Object.assign(document.createElement('a'), { href }));
  link.click();
  link.remove();
}

for (const javaScriptEnabled of [true, false]) {
  test(`a link opens what it promised, with JavaScript ${javaScriptEnabled ? 'on' : 'off'}`, async () => {
    const tab = await (await browser.newContext({ javaScriptEnabled })).newPage();
    const site = javaScriptEnabled ? host.url : rendering;
    const settled = (action) => (javaScriptEnabled ? drawn(tab, action) : action());
    const followed = new Map();
    for (const start of starts) {
      await settled(() => tab.goto(site + start));
      for (const { kind, href, figure, command } of await tab.evaluate(promisesOnPage)) {
        // Steps differ from page to page, so more of them are followed.
        if (followed.get(kind) >= (kind.includes('improvements') ? 4 : 1)) continue;
        followed.set(kind, (followed.get(kind) ?? 0) + 1);
        await settled(() => (javaScriptEnabled ? tab.evaluate(clickLinkTo, href) : tab.goto(href)));
        const answer = (await tab.locator('.hero, .figures').allInnerTexts()).join();
        assert.ok(answer.includes(figure), `${start} promised ${figure} at ${href}: ${answer}`);
        if (command)
          assert.equal(await tab.textContent('[data-section=commands] code'), command, href);
      }
    }
    const kinds = [
      ...['improvements', 'improvements ram', 'upgrades', 'more_models', 'best', 'per_dollar'],
      ...['workloads workload', 'quants quant', 'builds build', 'context context', 'ram ram'],
      ...['top', 'top context', 'ranking', 'chosen ranking context', 'chosen ranking ram'],
      'chosen compare ram',
    ];
    assert.deepEqual(
      kinds.filter((kind) => !followed.has(kind)),
      [],
    );
    await tab.close();
  });
}

test('a step that has no page is no link, and shows its command in place', async () => {
  const tab = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  const steps = grid.sql(
    "SELECT * FROM improvements WHERE workload = 'coding' AND step = 'more_gpu_memory'",
  );
  for (const { model, hardware, command } of nonEmpty(steps)) {
    await tab.goto(`${rendering}can-run/${model}-on-${hardware}/`);
    const step = tab.locator('.step', { hasText: 'iogpu.wired_limit_mb' });
    assert.equal(await step.locator('code').innerText(), command);
    assert.equal(await step.locator('a[href]').count(), 0);
  }
});

test('on a host of plain files, a reader without JavaScript is told what cannot be shown', async () => {
  const tab = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await tab.goto(host.url + pairs[0]);
  await tab.click('#line-chat');
  await tab.waitForURL(/workload=chat/);
  assert.match(await tab.innerText('body'), /only with JavaScript/);
  assert.ok(await tab.isHidden('.verdict'));
  await tab.click('#chosen a');
  await tab.waitForURL((url) => !url.hash);
  assert.ok(await tab.isVisible('.verdict'));

  const missing = starts.find((start) => !pairs.includes(start));
  await tab.goto(host.url + missing);
  assert.match(await tab.innerText('main'), /needs JavaScript/);
  await tab.goto(`${host.url}#/${missing}`);
  assert.match(await tab.innerText('main'), /opens this front page in place of its own/);
});
