// A small site with real addresses, served under a sub-path, and one browser for a test file.

import assert from 'node:assert/strict';
import { after, afterEach } from 'node:test';
import { launchChromium, serve, visit, watchedTab } from './browser.js';
import { Grid, readJson } from './grid.js';

export const baseUrl = 'https://example.com/llm/fits/';
export const phone = {
  viewport: { width: 390, height: 844 },
  hasTouch: true,
  deviceScaleFactor: 2,
};

const entities = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** The first group of each match, as text. */
export const found = (html, pattern) =>
  [...html.matchAll(pattern)].map(([, text]) =>
    text.replace(/&(\w+);/g, (_, name) => entities[name]),
  );

/** A site in which only `count` of the grid's pairs have a file. */
export function siteWithPairs(grid, count, ...options) {
  const site = (...more) => grid.export('site', '--base-url', baseUrl, ...options, ...more);
  // A refusal counts the other files, and is spared drawing any page.
  let others;
  assert.throws(
    () => site('--max-files', '1'),
    ({ stderr }) => (others = Number(/takes (\d+) before its first pair/.exec(stderr)[1])) > 0,
  );
  return site('--max-files', String(others + count));
}

export async function openedSite(grid = new Grid(), pairFiles = 20) {
  const folder = siteWithPairs(grid, pairFiles, '--lean');
  const host = await serve(folder, new URL(baseUrl).pathname);
  const browser = await launchChromium();
  const problems = [];
  const newTab = (options) => watchedTab(browser, host.url, options, problems);
  const tab = await newTab();
  const pairs = readJson(folder, 'manifest.json').files.flatMap(
    ({ path }) => /^can-run\/.*\//.exec(path) ?? [],
  );
  after(() => browser.close());
  afterEach(() => {
    host.intercept = () => false;
    assert.deepEqual(problems.splice(0), []);
  });
  return {
    ...{ grid, folder, host, browser, problems, newTab, tab, pairs },
    open: (address, on = tab) => visit(on, host.url + address),
    cells: (section, column, on = tab) =>
      on
        .locator(`[data-section=${section}] tbody [data-column=${column}]`)
        .evaluateAll((all) => all.map((cell) => cell.textContent.trim())),
  };
}

/** The text is the value with its unit, to the digits that it has: at least two. */
export function assertShows(text, value, unit) {
  if (value === null) return assert.equal(text, '—');
  assert.match(text, new RegExp(`^-?[\\d,]+(\\.\\d+)? ${unit}$`));
  const error = Math.abs(parseFloat(text.replaceAll(',', '')) - value);
  assert.ok(
    error <= Math.max(0.0501, text.includes('.') ? 0 : value * 0.0501),
    `${text} for ${value}`,
  );
}

/** Every sentence of `show --json` must be on the page. */
export async function assertSaysAllOf(page, tab) {
  const text = await tab.textContent('main');
  const sentences = [
    page.title,
    page.demo && page.plan.text,
    page.demo && page.plan.gives_up,
    page.plan.ram_note,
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
    ...[
      page.standing,
      page.steps_note,
      page.crowd,
      ...page.alternatives,
      ...(page.demo ? page.costs.lines : []),
    ].map((part) => part?.text),
    ...[...page.improvements, ...page.trades].flatMap((step) => [
      step.text,
      step.gain,
      step.command,
    ]),
    ...page.upgrades.map(({ cost_text }) => cost_text),
    ...page.commands.flatMap(({ command, note }) => [command, note]),
    ...page.faq.flatMap(({ question, answer }) => [question, answer]),
    ...[page.more_models, page.upgrades, ...Object.values(page.best_hardware)]
      .flat()
      .map(({ name }) => name),
  ];
  for (const sentence of sentences.filter(Boolean)) assert.ok(text.includes(sentence), sentence);
}
