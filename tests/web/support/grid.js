// A small grid, computed by the real program in a temporary directory.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';

export const sourceRoot = fileURLToPath(new URL('../../../', import.meta.url));
export const program = process.env.FITGRID_PROGRAM ?? join(sourceRoot, 'build/fitgrid');

// Between them: dense, experts, a vision tower, a short context, and every fit.
const models = [
  'llama-7b',
  'llama-3.1-8b',
  'gemma-3-27b',
  'llama-3.3-70b',
  'gpt-oss-120b',
  'deepseek-v3-671b',
];
const devices = [
  'rtx-3060-12gb',
  'rtx-4090-24gb',
  'h100-sxm-80gb',
  'm4-max-128gb',
  'arc-a770-16gb',
  'cpu-ddr5-5600-2ch-64gb',
];

export const strangers = {
  models: [
    {
      slug: 'markup-on-a-page',
      name: '<img src=x onerror=alert(1)>',
      nominal_params_b: 3,
      ollama: "x'; echo $(id) {name} $& #",
    },
    {
      slug: 'constructor',
      name: '=1+1, "naïve" </script> 模型',
      nominal_params_b: 14,
      license: '@risk',
      organization: '-1+1',
    },
  ],
  hardware: [
    { slug: 'odd.card', name: '+<b>Odd</b> & co', memory_gib: 6.5, bandwidth_gb_s: 200 },
    { slug: 'two-4090s', name: 'Two 4090s', rig_of: 'rtx-4090-24gb', gpu_count: 2 },
  ],
};

/** Writes the header, if the file has one, and the lines that `keep` accepts. None give no name. */
function copyBundled(folder, name, keep) {
  const lines = readFileSync(join(sourceRoot, 'catalog', name), 'utf8')
    .trimEnd()
    .split('\n');
  const header = name.endsWith('.csv') ? lines.splice(0, 1) : [];
  const records = header.length
    ? parse([...header, ...lines].join('\n'), { columns: true })
    : lines.map((line) => JSON.parse(line));
  assert.equal(records.length, lines.length, `${name} has a record of several lines`);
  const kept = [...header, ...lines.filter((_, place) => keep(records[place]))];
  writeFileSync(join(folder, name), kept.join('\n'));
  return kept.length > header.length ? name : [];
}

export class Grid {
  #exports = 0;

  /**
   * `keep` chooses other bundled models or devices than the usual few, or some rigs, by their slugs.
   * Its `built` names the models that get their bundled builds, and its `strange` names the kinds of `strangers` to add.
   */
  constructor(estimator = 'calibrated', keep = {}) {
    const {
      model = (slug) => models.includes(slug),
      device = (slug) => devices.includes(slug),
      rigs = [],
      built = ['gemma-3-27b', 'deepseek-v3-671b'],
      strange = Object.keys(strangers),
    } = keep;
    this.folder = mkdtempSync(join(tmpdir(), 'fitgrid-web-'));
    process.on('exit', () => rmSync(this.folder, { recursive: true, force: true }));
    for (const kind of strange) {
      writeFileSync(join(this.folder, `strange-${kind}.json`), JSON.stringify(strangers[kind]));
    }
    this.run(
      'ingest',
      copyBundled(this.folder, 'models.jsonl', ({ slug }) => model(slug)),
      copyBundled(this.folder, 'hardware.csv', ({ slug }) => device(slug)),
      copyBundled(this.folder, 'rigs.csv', ({ slug }) => rigs.includes(slug)),
      strange.map((kind) => `strange-${kind}.json`),
    );
    const recent = { hardware: 'm4-max-128gb', kind: 'used', usd: 2999.5, source: '=shop' };
    writeFileSync(join(this.folder, 'recent.json'), JSON.stringify([recent]));
    this.run(
      'ingest',
      copyBundled(
        this.folder,
        'measurements.csv',
        (run) => model(run.model) && device(run.hardware),
      ),
      copyBundled(
        this.folder,
        'builds.csv',
        (build) => built.includes(build.model) && model(build.model),
      ),
      copyBundled(this.folder, 'prices.csv', ({ hardware }) => device(hardware)),
      copyBundled(this.folder, 'api-prices.csv', (offer) => model(offer.model)),
      ...(device(recent.hardware) ? ['recent.json'] : []),
    );
    if (keep.variants) {
      writeFileSync(join(this.folder, 'variants.json'), JSON.stringify(keep.variants));
      this.run('ingest', 'variants.json');
    }
    this.run('compute', '--estimator', estimator);
  }

  run(command, ...rest) {
    const options = { cwd: this.folder, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' };
    return execFileSync(program, [command, '--dir', 'data', '--quiet', ...rest.flat()], options);
  }

  /** Returns the export's directory. */
  export(format, ...options) {
    const out = join(this.folder, `export-${++this.#exports}`);
    this.run('export', '--format', format, '--out', out, ...options);
    return out;
  }

  show(model, hardware, choice = {}) {
    const options = Object.entries(choice).flatMap(([name, value]) => [`--${name}`, value]);
    return JSON.parse(this.run('show', model, hardware, '--json', ...options));
  }

  /** Computes the results again, with a user's own views. */
  addViews(statements) {
    writeFileSync(join(this.folder, 'views.sql'), statements);
    this.run('compute', '--views', 'views.sql');
  }

  /** The rows of a query, from stock sqlite3 and not from the program. */
  sql(query) {
    const database = join(this.folder, 'data/results.db');
    const text = execFileSync(
      'sqlite3',
      ['-init', '/dev/null', '-readonly', '-json', database, query],
      { encoding: 'utf8', maxBuffer: 1 << 28 },
    );
    return JSON.parse(text || '[]');
  }
}

/** The list, for a check that would pass on an empty one. */
export function nonEmpty(list) {
  assert.ok(list.length > 0, 'there is nothing to check');
  return list;
}

export function readText(folder, path) {
  const bytes = readFileSync(join(folder, path));
  return (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('utf8');
}

export const readJson = (folder, path) => JSON.parse(readText(folder, path));

/** Through the client that the export itself carries. */
export async function openDataset(folder) {
  const { Dataset } = await import(join(folder, 'client/dataset.js'));
  return Dataset.open(async (path) => readJson(folder, path));
}

/** Through the client that a site carries. */
export async function openLight(folder) {
  const { LightData } = await import(join(folder, 'client/light.js'));
  return LightData.open(async (path) => readJson(folder, path));
}
