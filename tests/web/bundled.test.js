// What depends on the size of the bundled catalog: names, and the weight of a page. The whole grid
// takes too long, so one site has all its devices and another all its models.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import {
  mkdtempSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { freePort, launchChromium, visit, watchedTab, whenListening } from './support/browser.js';
import { Grid, openLight, readJson, readText, sourceRoot } from './support/grid.js';

// It has the most published files, which makes its head the largest.
const model = 'qwen-3.6-27b';
const device = 'm3-ultra-512gb';
// A site has only the catalog's rigs, whereas `show` makes any other on the spot.
const rigs = ['2x-rtx-3090-24gb', '2x-rtx-4090-24gb'];
const wide = new Grid('calibrated', {
  model: (slug) => slug === model,
  device: () => true,
  rigs,
  built: [model],
  strange: ['hardware'],
});
const tall = new Grid('calibrated', {
  model: () => true,
  device: (slug) => slug === device,
  strange: ['models'],
});
const [wideSite, tallSite] = [
  wide.export('site', '--lean', '--base-url', 'https://example.com/llm/', '--max-files', '3400'),
  tall.export('site', '--lean'),
];
const { Names } = await import(join(wideSite, 'client/names.js'));

async function indexesOf(folder) {
  const data = await openLight(folder);
  await data.loadCatalog();
  return data.indexes;
}

const kinds = {
  devices: {
    records: (await indexesOf(wideSite)).hardware.all,
    namesOf: Names.ofHardware,
    show: (typed) => wide.show(model, typed).hardware.slug,
    typed: [
      ...[
        '4090',
        '4090 D',
        '3060',
        '4060ti 16',
        'RTX 4090 24 GB',
        'mac',
        'mac mini',
        'strix halo',
        'm4 max 128',
      ],
      ...[
        'macbook pro m4 max',
        'GeForce RTX 5090 Max-Q / Mobile',
        'AMD Radeon(TM) 780M',
        'Ryzen AI Max+ 395',
      ],
      ...['2x 3090', 'RTX 3090 x2', 'dual 4090', 'two 3090s', '2x 3090s', '4070s', '3090s'],
      ...['macbook air 2022', 'MacBook Air 13 inch 16GB'],
      ...['h100', '7900 xtx', 'rtx 9999', 'ＲＴＸ　５０８０'],
      'NVIDIA Corporation AD102 [GeForce RTX 4090] (rev a1)',
    ],
  },
  models: {
    records: (await indexesOf(tallSite)).models.all,
    namesOf: Names.ofModels,
    show: (typed) => tall.show(typed, device).model.slug,
    typed: [
      ...[
        'Llama 3.1 8B',
        'Qwen 3 32B',
        'qwen 32b',
        'gemma 3 27b instruct',
        '70b llama3.3',
        'llama3.1:8b',
      ],
      ...['meta-llama/Llama-3.3-70B-Instruct', 'Qwen3-32B-AWQ', 'gpt oss', 'deepseek r1', 'lama'],
      ...['hf.co/bartowski/google_gemma-3-27b-it-GGUF:Q4_K_L', 'Qwen3-32B-AWQ-pruned'],
    ],
  },
};

for (const [kind, { records, namesOf, show, typed }] of Object.entries(kinds)) {
  const names = namesOf(records);

  test(`each of the ${kind} is found by its own name, and by nothing else's`, () => {
    assert.ok(records.length > 200);
    const wrong = records.filter(
      (record) =>
        names
          .find(record.name)
          .map(({ slug }) => slug)
          .join() !== record.slug,
    );
    assert.deepEqual(
      wrong.map(({ name }) => name),
      [],
    );
  });

  test(`the picker reads names of ${kind} as show does`, () => {
    for (const name of typed) {
      const slugs = names.find(name).map(({ slug }) => slug);
      if (slugs.length === 1) assert.equal(show(name), slugs[0], name);
      else
        assert.throws(
          () => show(name),
          ({ stderr }) =>
            stderr.includes(
              slugs.length ? `Choose from ${slugs.slice(0, 12).join(', ')}` : 'unknown',
            ),
          name,
        );
    }
  });
}

test('"mac" finds Macs', () => {
  const found = Names.ofHardware(kinds.devices.records).suggest('mac');
  assert.ok(found.length > 20 && found.slice(0, 20).every(({ vendor }) => vendor === 'apple'));
});

/** nginx as Debian sets it up, which compresses HTML alone, with the manual's lines. Its log has the bytes of each reply, with its headers. */
async function behindNginx(folder) {
  const home = mkdtempSync(join(wide.folder, 'nginx-'));
  const port = await freePort();
  const [, manual] = /```nginx\n(.*?)```/s.exec(readText(sourceRoot, 'docs/site.md'));
  symlinkSync(folder, join(home, 'llm'));
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  writeFileSync(
    join(home, 'nginx.conf'),
    `daemon off; master_process off; pid ${home}/pid; events {}
     http {
       include /etc/nginx/mime.types; gzip on; ${folders.map((name) => `${name}_temp_path ${home};`).join(' ')}
       log_format sizes '$bytes_sent $request_uri'; access_log ${home}/log sizes;
       server { listen 127.0.0.1:${port}; root ${home}; ${manual} }
     }`,
  );
  const server = spawn('nginx', ['-e', 'stderr', '-c', join(home, 'nginx.conf')], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
  });
  after(() => server.kill());
  await whenListening(port);
  return { url: `http://127.0.0.1:${port}/llm/`, log: join(home, 'log') };
}

test('behind nginx the heaviest pair takes under 150 kB and at most 15 requests, and a card 30 kB', async (context) => {
  const { url, log } = await behindNginx(wideSite);
  const browser = await launchChromium();
  after(() => browser.close());
  async function bytesOf(address) {
    const tab = await watchedTab(browser, url);
    truncateSync(log);
    await visit(tab, url + address);
    await tab.waitForLoadState('networkidle');
    assert.match(await tab.textContent('h1'), /Qwen/);
    await tab.close();
    const replies = readFileSync(log, 'utf8').trim().split('\n');
    const bytes = replies.reduce((sum, line) => sum + parseInt(line), 0);
    context.diagnostic(`${address}: ${bytes} bytes in ${replies.length} requests`);
    assert.ok(replies.length <= 15, replies.join('\n'));
    return bytes;
  }
  // With all models, the index names more of them, and a device's summary ranks them.
  const brief = (await openLight(tallSite)).indexes.models.all;
  const otherModels =
    gzipSync(JSON.stringify(brief)).length +
    statSync(join(tallSite, `light/summaries/chat/${device}.json.gz`)).size;
  const [heaviest] = readJson(wideSite, 'manifest.json')
    .files.filter(({ path }) => path.startsWith('light/parts/'))
    .sort((a, b) => b.bytes - a.bytes);
  const { part_starts } = readJson(wideSite, `light/heads/${model}.json.gz`);
  const { slug } = kinds.devices.records[part_starts[/(\d+)\.json/.exec(heaviest.path)[1]]];
  const pair = `${model}-on-${slug}`;
  assert.deepEqual(await (await openLight(wideSite)).page(model, slug), wide.show(model, slug));
  assert.ok((await bytesOf(`can-run/${model}-on-rtx-3090-24gb/`)) < 80_000);
  assert.ok(
    (await bytesOf(`can-run/${pair}/?workload=chat`)) + otherModels < 150_000,
    `with ${otherModels} more`,
  );
  assert.ok((await bytesOf(`embed/?pair=${pair}`)) < 30_000);
  assert.ok((await bytesOf(`#/embed/${pair}`)) < 30_000);
});
