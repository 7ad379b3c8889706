// What a web team builds on: the manual's examples, the types, a translation and a nightly sync.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { freePort, handlerOf, whenListening } from './support/browser.js';
import { Grid, nonEmpty, readJson, readText, sourceRoot } from './support/grid.js';
import { baseUrl, siteWithPairs } from './support/site.js';

const grid = new Grid();
const { summary } = grid.show('llama-3.1-8b', 'rtx-4090-24gb');
const tools = join(sourceRoot, 'tests/web/node_modules');
const examplesIn = (page) =>
  [...readText(sourceRoot, page).matchAll(/```[jt]s\n(.*?)```/gs)].map(([, code]) => code);
const example = (text) => examplesIn('docs/site.md').find((code) => code.includes(text));

/** A copy of a site in which no pair has a file, with the examples beside its folders. */
const project = mkdtempSync(join(grid.folder, 'project-'));
cpSync(siteWithPairs(grid, 0), project, { recursive: true });
symlinkSync(tools, join(project, 'node_modules'));
symlinkSync('.', join(project, 'site'));

test("tsc --strict accepts the manual's examples, and rejects a wrong use", () => {
  const check = (sources) => {
    const names = Object.keys(sources);
    for (const name of names) writeFileSync(join(project, name), sources[name]);
    const options = '--strict --noEmit --module nodenext --target es2022 --types node'.split(' ');
    execFileSync(join(tools, '.bin/tsc'), [...options, ...names], {
      cwd: project,
      encoding: 'utf8',
    });
  };
  const examples = ['docs/site.md', 'docs/exports.md'].flatMap(examplesIn);
  assert.ok(examples.length >= 4);
  const wrong = `${example('LightData')}page.summary.text.toFixed();`;
  assert.throws(
    () =>
      check({
        ...Object.fromEntries(examples.map((code, at) => [`example-${at}.mts`, code])),
        'wrong.mts': wrong,
      }),
    ({ stdout }) => {
      assert.match(stdout, /^wrong\.mts.*'toFixed' does not exist on type 'string'.*\n$/);
      return true;
    },
  );
});

test('client/ is a package of this version, whose types need nothing outside it', () => {
  const { name, version, types } = readJson(project, 'client/package.json');
  assert.equal(version, readJson(project, 'manifest.json').run.fitgrid_version);
  const home = mkdtempSync(join(grid.folder, 'home-'));
  cpSync(join(project, 'client'), join(home, 'node_modules', name), { recursive: true });
  assert.ok(existsSync(join(project, 'client', types)));
  writeFileSync(
    join(home, 'use.mts'),
    `import { Dataset } from '${name}'; import { LightData } from '${name}/light.js';
     export const opens = [Dataset.open, LightData.open];`,
  );
  execFileSync(join(tools, '.bin/tsc'), ['--strict', '--module', 'nodenext', 'use.mts'], {
    cwd: home,
  });
  execFileSync(process.execPath, ['use.mjs'], { cwd: home });
});

test('the examples in docs/site.md run', async () => {
  const pair = 'llm/fits/can-run/llama-3.1-8b-on-rtx-4090-24gb/';
  writeFileSync(join(project, 'light.mjs'), example('LightData'));
  const output = execFileSync(process.execPath, ['light.mjs'], { cwd: project, encoding: 'utf8' });
  assert.equal(output, `${summary.text}\n`);

  const port = await freePort();
  writeFileSync(join(project, 'serve.mjs'), example('createServer').replace('8080', port));
  const server = spawn(process.execPath, ['serve.mjs'], { cwd: project, stdio: 'inherit' });
  after(() => server.kill() && once(server, 'exit'));
  await whenListening(port);
  const reply = await fetch(`http://127.0.0.1:${port}/${pair}`);
  assert.ok(reply.ok && (await reply.text()).includes(summary.text));

  const options = ['--noCheck', '--module', 'nodenext', '--target', 'es2022', '--types', 'node'];
  writeFileSync(join(project, 'edge.mts'), example('export default'));
  execFileSync(join(tools, '.bin/tsc'), [...options, 'edge.mts'], { cwd: project });
  const files = await handlerOf(project);
  const ASSETS = { fetch: (url) => files(new Request(url)) };
  const { default: worker } = await import(join(project, 'edge.mjs'));
  const atEdge = await worker.fetch(new Request(`https://example.com/${pair}?workload=coding`), {
    ASSETS,
  });
  assert.ok(atEdge.ok && (await atEdge.text()).includes(summary.text));
});

function wording(content) {
  const file = join(mkdtempSync(join(grid.folder, 'wording-')), 'de.json');
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return ['--wording', file];
}

test('--wording translates the HTML, the handler and the documents, export after export', async () => {
  const german = readJson(project, 'wording.json');
  german.page.title = 'Läuft {model_name} auf {hardware_name}?';
  Object.assign(german.viewer, { language: 'de', commands: '<Starten>' });
  const out = join(grid.folder, 'german');
  const path = 'can-run/llama-7b-on-h100-sxm-80gb/';
  const write = (...more) =>
    grid.run('export', '--format', 'site', '--out', out, '--base-url', baseUrl, ...more);
  write();
  write(...wording(german));
  const rendered = await (await handlerOf(out))(new Request(`${baseUrl}${path}?workload=chat`));
  for (const html of [readText(out, `${path}index.html`), await rendered.text()])
    assert.match(html, /<html lang="de".*<h1[^>]*>Läuft LLaMA 7B auf.*&lt;Starten&gt;/is);
  assert.deepEqual(readJson(out, 'wording.json'), german);
  const pages = grid.export('pages', '--model', 'llama-7b', ...wording({ page: { title: 'Na?' } }));
  assert.equal(readJson(pages, 'llama-7b-on-odd.card.json').title, 'Na?');
});

test('a translation that cannot be used is refused by its entry', () => {
  for (const [content, message] of [
    ['{"page": ', /de\.json: parse error at line 1/],
    [[], /not an object of groups/],
    [{ pages: {} }, /unknown group 'pages'.*page/],
    [{ page: { titel: '' } }, /page\.titel: unknown code.*title/],
    [{ page: { title: 1 } }, /page\.title: it is not text/],
    [{ page: { title: '{model' } }, /page\.title: it has a \{ with no \}/],
    [
      { page: { title: '{modell}' } },
      /\{modell\} is none of its placeholders \(hardware_name, model_name\)/,
    ],
  ])
    assert.throws(() => grid.export('site', ...wording(content)), { status: 3, stderr: message });
  assert.throws(() => grid.export('csv', ...wording({})), { status: 2, stderr: /goes with/ });
});

test('an export over an earlier one equals a fresh one, and keeps the files that did not change', () => {
  const night = new Grid('calibrated', { strange: [] });
  const options = ['--base-url', baseUrl, '--lean'];
  const out = night.export('site', ...options);
  const inodes = () =>
    new Map(
      readJson(out, 'manifest.json').files.map(({ path }) => [path, statSync(join(out, path)).ino]),
    );
  const first = inodes();
  const damaged = 'model/llama-7b/index.html';
  const [bytes, { mtime }] = [readFileSync(join(out, damaged)), statSync(join(out, damaged))];
  writeFileSync(join(out, damaged), Buffer.alloc(bytes.length));
  utimesSync(join(out, damaged), mtime, mtime);
  night.run('export', '--format', 'site', '--out', out, ...options);
  assert.deepEqual(readFileSync(join(out, damaged)), bytes);
  assert.deepEqual(
    [...inodes()].filter(([path, inode]) => first.get(path) !== inode).map(([path]) => path),
    [damaged],
  );
  const changes = [
    [[{ hardware: 'rtx-4090-24gb', kind: 'used', usd: 1500 }], 'hardware/rtx-4090-24gb/index.html'],
    [[{ slug: 'llama-7b', context_limit: 4096 }], 'light/heads/llama-7b.json.gz'],
    [[{ slug: 'arc-a770-16gb', name: 'Arc' }], 'can-run/llama-7b-on-arc-a770-16gb/index.html'],
  ];
  for (const [records, changed] of changes) {
    const before = inodes();
    writeFileSync(join(night.folder, 'change.json'), JSON.stringify(records));
    night.run('ingest', 'change.json');
    night.run('compute', '--force');
    night.run('export', '--format', 'site', '--out', out, ...options);
    assert.deepEqual(
      readJson(out, 'manifest.json').files,
      readJson(night.export('site', ...options), 'manifest.json').files,
    );
    const kept = [...inodes()].filter(([path, inode]) => before.get(path) === inode);
    assert.ok(!nonEmpty(kept).some(([path]) => path === changed), changed);
  }
});
