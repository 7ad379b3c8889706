// Published files, in the client and on the site.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildName, labelKey } from '../../exporters/web/client/build-name.js';
import { drawn } from './support/browser.js';
import { Grid, nonEmpty, openDataset } from './support/grid.js';
import { openedSite } from './support/site.js';

const model = 'qwen-3.6-27b';
const devices = ['rtx-3060-12gb', 'm4-24gb'];
const { grid, host, tab, open } = await openedSite(
  new Grid('calibrated', {
    model: (slug) => slug === model,
    device: (slug) => devices.includes(slug),
    built: [model],
    strange: [],
  }),
);
const pair = `can-run/${model}-on-m4-24gb/`;

test("the client's table of files is that of show, and of the view", async () => {
  const dataset = await openDataset(grid.export('json'));
  for (const device of devices) {
    const page = await dataset.page(model, device);
    assert.deepEqual(page, grid.show(model, device));
    const lines = page.builds.map(({ label, fit, score }) => ({ label, fit, score }));
    const rows = grid.sql(
      `SELECT label, fit, score FROM build_results WHERE hardware = '${device}'`,
    );
    assert.deepEqual(new Set(lines), new Set(nonEmpty(rows)));
  }
});

test('the client reads the label in a name as the program does', () => {
  for (const [typed, label] of [
    ['unsloth/Qwen3.6-27B-GGUF:UD-Q4_K_XL', 'UD-Q4_K_XL'],
    ['https://huggingface.co/unsloth/Qwen3.6-27B-GGUF/blob/main/Qwen3.6-27B-Q5_K_S.gguf', 'Q5_K_S'],
    ['C:\\models\\Qwen3.6-27B.i1-IQ3_M.gguf', 'i1-IQ3_M'],
    ['mlx-community/Qwen3.6-27B-6bit', '6bit'],
    ['qwen 3.6 27b 8-bit', '8bit'],
    ['qwen3.6:27b-q8_0', 'Q8_0'],
    ['Qwen/Qwen3.6-27B-FP8', 'FP8'],
  ]) {
    assert.equal(labelKey(buildName(typed).label), labelKey(label), typed);
    assert.equal(labelKey(grid.show(typed, devices[1]).build.label), labelKey(label), typed);
  }
});

async function search(typed, address) {
  await open(pair);
  await tab.fill('#pick-model', typed);
  await tab.keyboard.press('Enter');
  await drawn(tab, () => tab.waitForURL(host.url + pair + address));
  return tab.textContent('.verdict');
}

test('the search answers for the file that a name means', async () => {
  assert.match(await search('mlx-community/Qwen3.6-27B-8bit', '?quant=MLX-8bit'), /not fit/);
  for (const label of ['UD-IQ2_M', 'UD-Q6_K_XL']) {
    const typed = `unsloth/Qwen3.6-27B-GGUF:${label}`;
    const { fit } = grid.show(typed, 'm4-24gb');
    assert.equal(await search(typed, `?build=${label}`), `${label}: ${fit.text}`);
  }
});

test("a published file is one of the page's choices, with the command that show gives", async () => {
  await open(pair);
  await drawn(tab, () => tab.selectOption('#quant', 'UD-IQ2_M'));
  assert.equal(tab.url(), `${host.url}${pair}?build=UD-IQ2_M`);
  await drawn(tab, () => tab.reload());
  assert.equal(await tab.inputValue('#quant'), 'UD-IQ2_M');
  assert.equal(
    await tab.textContent('[data-section=commands] code'),
    grid.show(model, 'm4-24gb', { quant: 'UD-IQ2_M' }).plan.command,
  );
  await drawn(tab, () => tab.click('#workload-agentic_coding'));
  assert.doesNotMatch(await tab.textContent('.hero'), /tok\/s/);

  const [{ label, command }] = grid.sql(`SELECT label, command FROM plans WHERE workload = 'coding'
    AND hardware = 'rtx-3060-12gb' AND context_tokens = 65536 AND installed_ram_gib = 16`);
  await open(`can-run/${model}-on-rtx-3060-12gb/?build=${label}&context=65536&ram=16`);
  assert.equal(await tab.textContent('[data-section=commands] code'), command);
});
