// The whole page follows the reader's choices, and stays where it is while it does.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawn } from './support/browser.js';
import { Grid, nonEmpty, readJson } from './support/grid.js';
import { assertShows, openedSite, phone } from './support/site.js';

const { grid, folder, host, newTab, tab, open, cells } = await openedSite(
  new Grid('calibrated', {
    model: (slug) =>
      /^(llama-3.1-8b|gemma-3-27b|gpt-oss-120b|qwen-3.5-[49]b|qwen-3.6-35b-a3b)$/.test(slug),
    device: (slug) => /^(rtx-3060-12gb|rtx-4090-24gb|m2-16gb|h100-sxm-80gb)$/.test(slug),
    strange: [],
  }),
);

/** The row of `plans`. By default it is for coding at its own context, with 32 GiB or a Mac's own. */
function planOf(model, hardware, { workload = 'coding', context, ram } = {}) {
  const [plan] = grid.sql(`SELECT * FROM plans
    WHERE model = '${model}' AND hardware = '${hardware}' AND workload = '${workload}'
    AND context_tokens = ${context ?? `(SELECT context_tokens FROM workloads WHERE slug = '${workload}')`}
    AND installed_ram_gib = ${ram ?? `(SELECT coalesce(host_ram_gib, memory_gib) FROM hardware WHERE slug = '${hardware}')`}`);
  return plan;
}

async function assertAnswers(plan, on = tab) {
  assertShows(await on.textContent('[data-figure=required_gib]'), plan.required_gib, 'GiB');
  if (plan.decode_tok_s === null) {
    assert.match(await on.textContent('.verdict'), /^No/);
    return assert.equal(await on.locator('[data-section=commands]').count(), 0);
  }
  assert.doesNotMatch(await on.textContent('.verdict'), /^No/);
  assertShows(await on.textContent('[data-figure=decode_tok_s]'), plan.decode_tok_s, 'tok/s');
  assert.equal(await on.textContent('[data-section=commands] code'), plan.command);
}

test('at 128K the verdict, figures, costs and command are those of that plan, also after a reload', async () => {
  await open('can-run/gemma-3-27b-on-rtx-4090-24gb/?workload=chat');
  await tab.focus('#context');
  await drawn(tab, () => tab.keyboard.press('End'));
  assert.equal(new URL(tab.url()).search, '?context=131072');
  const [long, usual] = [{ context: 131072 }, {}].map((at) =>
    planOf('gemma-3-27b', 'rtx-4090-24gb', at),
  );
  assert.match(long.command, / 131072/);
  await assertAnswers(long);
  await drawn(tab, () => tab.reload());
  await assertAnswers(long);
  assert.equal(await tab.textContent('output'), '128K');
  const heightOf = async (part, name) =>
    Number(await tab.locator(`[data-plot=gib] ${part}`).first().getAttribute(name));
  const [zero, limit] = [await heightOf('line', 'y1'), await heightOf('line.limit', 'y1')];
  const share = (zero - (await heightOf('circle[r="6"]', 'cy'))) / (zero - limit);
  const { available_gib } = grid.show('gemma-3-27b', 'rtx-4090-24gb').result;
  assert.ok(Math.abs(share - long.required_gib / available_gib) < 0.01);

  const energy = async () => parseFloat((await cells('costs', 'rated_kwh_per_m_tokens'))[0]);
  const atLong = await energy();
  await open('can-run/gemma-3-27b-on-rtx-4090-24gb/');
  await assertAnswers(usual);
  const { output_tokens } = readJson(folder, 'prices.json');
  const seconds = (plan) => plan.ttft_ms / 1000 + output_tokens / plan.decode_tok_s;
  const ratio = atLong / (await energy());
  assert.ok(ratio !== 1 && Math.abs(ratio - seconds(long) / seconds(usual)) < 0.05, String(ratio));
});

test('the answer follows the RAM, which is remembered until a link promises another', async () => {
  const reader = await newTab();
  const address = 'can-run/gpt-oss-120b-on-rtx-3060-12gb/';
  const [small, large] = [16, 128].map((ram) => planOf('gpt-oss-120b', 'rtx-3060-12gb', { ram }));
  assert.ok(small.decode_tok_s === null && large.decode_tok_s > 0);
  await open(address, reader);
  for (const [ram, plan] of [
    ['16', small],
    ['128', large],
  ]) {
    await drawn(reader, () => reader.selectOption('#ram', ram));
    await assertAnswers(plan, reader);
  }
  assert.match(await reader.textContent('[data-plan]'), /assumes 128\.0 GiB of RAM/);
  await open('model/', reader);
  await open(address, reader);
  assert.equal(reader.url(), `${host.url}${address}?ram=128`);
  await assertAnswers(large, reader);
  await open(`${address}?ram=20`, reader);
  await assertAnswers(small, reader);
  await open('can-run/llama-3.1-8b-on-m2-16gb/', reader);
  assert.deepEqual([new URL(reader.url()).search, await reader.locator('#ram').count()], ['', 0]);

  await open('hardware/rtx-3060-12gb/', reader);
  await drawn(reader, () => reader.click('[data-section=ranking] a:has-text("120B")'));
  await assertAnswers(large, reader);
  await drawn(reader, () => reader.click('#line-ram-32'));
  await drawn(reader, () => reader.reload());
  await assertAnswers(planOf('gpt-oss-120b', 'rtx-3060-12gb'), reader);
});

test('a chosen file stays chosen, and shows no figure that belies the context or the RAM', async () => {
  const reader = await newTab();
  const [model, hardware] = ['gemma-3-27b', 'rtx-3060-12gb'];
  const [plain] = grid.sql(`SELECT * FROM results
    WHERE model = '${model}' AND hardware = '${hardware}' AND workload = 'coding' AND quant = 'Q8_0'`);
  assert.ok(plain.host_ram_gib > 16);
  async function assertUnanswered(verdict, quant) {
    assert.match(await reader.textContent('.verdict'), verdict);
    assert.equal(await reader.inputValue('#quant'), quant);
    assert.equal(await reader.locator('[data-figure], [data-section=costs]').count(), 0);
    assert.match(await reader.textContent('[data-section=commands] code'), /^fitgrid show /);
  }
  await open(`can-run/${model}-on-${hardware}/?quant=Q8_0`, reader);
  await drawn(reader, () => reader.selectOption('#ram', '128'));
  assertShows(await reader.textContent('[data-figure=decode_tok_s]'), plain.decode_tok_s, 'tok/s');
  assert.match(await reader.textContent('.hero'), /out of the 128\.0 GiB/);
  assert.doesNotMatch(await reader.textContent('.hero'), /32\.0 GiB/);
  await drawn(reader, () => reader.selectOption('#ram', '16'));
  await assertUnanswered(/Needs more RAM/, 'Q8_0');
  await drawn(reader, () => reader.click('.hero a:has-text("best plan")'));
  await assertAnswers(planOf(model, hardware, { ram: 16 }), reader);

  // What is too heavy with the usual RAM may run with more.
  await open('can-run/gpt-oss-120b-on-rtx-3060-12gb/?quant=Q8_0&ram=256', reader);
  await assertUnanswered(/Not worked out/, 'Q8_0');

  const pair = ['llama-3.1-8b', 'rtx-4090-24gb'];
  await open(`can-run/${pair.join('-on-')}/?quant=Q4_K_M&ram=64`, reader);
  await reader.focus('#context');
  await drawn(reader, () => reader.keyboard.press('ArrowRight'));
  assert.equal(await reader.textContent('output'), '32K');
  await assertUnanswered(/Fits at 32K/, 'Q4_K_M');
  const asked = grid.show(...pair, { quant: 'Q4_K_M', context: 32768 });
  assert.equal(asked.fit.code, 'runs_well');
  const long = planOf(...pair, { context: 32768 });
  await drawn(reader, () => reader.selectOption('#quant', long.quant));
  await assertAnswers(long, reader);
  await reader.close();
});

test('a card with choices says what the page at the same address says', async () => {
  await open('embed/?pair=gemma-3-27b-on-rtx-4090-24gb&workload=chat&context=100K');
  const { decode_tok_s } = planOf('gemma-3-27b', 'rtx-4090-24gb', { context: 131072 });
  const text = await tab.innerText('.card');
  assertShows(/[\d.]+ tok\/s/.exec(text)[0], decode_tok_s, 'tok/s');
  assert.match(text, /Coding/);
  await open('embed/?pair=gemma-3-27b-on-rtx-4090-24gb&quant=Q8_0&context=131072');
  assert.doesNotMatch(await tab.innerText('.card'), /tok\/s/);
});

test('no choice moves its control, takes the focus or closes the open command', async () => {
  for (const options of [phone, {}]) {
    const reader = await newTab(options);
    async function assertStill(selector, keys) {
      const control = reader.locator(selector);
      await control.evaluate((part) => (part.focus(), part.scrollIntoView({ block: 'center' })));
      const { y } = await control.boundingBox();
      const before = reader.url();
      for (const key of keys) {
        await drawn(reader, () => reader.keyboard.press(key));
        assert.ok(Math.abs((await control.boundingBox()).y - y) < 1.5, `${selector} moved`);
        assert.ok(
          await control.evaluate((part) =>
            (part.closest('fieldset') ?? part).contains(document.activeElement),
          ),
          `${selector} lost the focus`,
        );
      }
      assert.notEqual(reader.url(), before, selector);
    }
    await open('can-run/llama-3.1-8b-on-rtx-3060-12gb/', reader);
    await reader.click('.command[data-key=ollama] summary');
    await assertStill('#workload-coding', ['ArrowLeft']);
    assert.equal(await reader.getAttribute('.command[open]', 'data-key'), 'ollama');
    await assertStill('#mode-balanced', ['ArrowRight']);
    await assertStill('#line-Q8_0', ['Enter']);
    await open('can-run/gemma-3-27b-on-rtx-3060-12gb/', reader);
    await assertStill('#quant', Array(14).fill('ArrowDown'));
    await assertStill('#context', ['End', 'Home']);
    await assertStill('#ram', ['ArrowDown']);
    await open('hardware/rtx-3060-12gb/', reader);
    await assertStill('#filter', ['x', 'x']);
    await reader.close();
  }
});

test('"128K" and "Wholly on the device" choose among the plans of a ranking', async () => {
  const models = grid.sql('SELECT slug, name FROM models');
  const listed = async () =>
    new Map((await cells('ranking', 'model')).map((name, at) => [name, at]));
  await open('hardware/rtx-3060-12gb/');
  await drawn(tab, () => tab.selectOption('#min_context', '131072'));
  const [places, speeds] = [await listed(), await cells('ranking', 'decode_tok_s')];
  assert.ok(places.size > 2);
  for (const { slug, name } of models) {
    const { decode_tok_s } = planOf(slug, 'rtx-3060-12gb', { context: 131072 });
    assertShows(speeds[places.get(name)] ?? '—', decode_tok_s, 'tok/s');
  }

  await open('hardware/rtx-4090-24gb/?on_device=1');
  const whole = grid.sql(`SELECT DISTINCT name FROM results JOIN models ON slug = model
    WHERE hardware = 'rtx-4090-24gb' AND workload = 'coding' AND fit = 'runs_well'`);
  const shown = await listed();
  for (const { name } of nonEmpty(whole)) assert.ok(shown.has(name), name);
  for (const fit of await cells('ranking', 'fit')) assert.match(fit, /Runs well|Tight fit/);
});

test('"What can I run?" starts with three picks and their commands', async () => {
  for (const [hardware, choice] of [
    ['m2-16gb', {}],
    ['rtx-3060-12gb', { ram: 16, workload: 'chat' }],
  ]) {
    await open(`hardware/${hardware}/?${new URLSearchParams(choice)}`);
    const picks = await tab.locator('[data-pick]').evaluateAll((cards) =>
      cards.map((card) => ({
        url: card.querySelector('a').href,
        command: card.querySelector('code').textContent,
      })),
    );
    const [best, fastest, long] = picks.map(({ url, command }) => {
      const { pathname, searchParams } = new URL(url);
      const context = searchParams.get('context');
      const model = pathname.split('/').at(-2).split('-on-')[0];
      const plan = planOf(model, hardware, context ? { ram: choice.ram, context } : choice);
      assert.equal(command, plan.command);
      return plan;
    });
    const scores = grid
      .sql('SELECT slug FROM models')
      .map(({ slug }) => planOf(slug, hardware, choice).score);
    assert.equal(best.score, Math.max(...scores));
    assert.ok(fastest.decode_tok_s >= best.decode_tok_s && fastest.score >= best.score / 2);
    assert.ok(long.context_tokens >= 32768);
    const top = async (part) => (await tab.locator(part).first().boundingBox()).y;
    assert.ok((await top('[data-pick]')) < (await top('[data-section=ranking]')));
  }
});
