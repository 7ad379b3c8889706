// Opens a site's light/ data, from which one page reads a small part of what a shard holds.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { Indexes, Read } from './dataset.js' */
/** @import { PageChoice } from './page.js' */
/** @import { Circumstances } from './results.js' */
import { Dataset, readIndexes } from './dataset.js';
import { joinedShard, planIn } from './light-rows.js';
import { buildPage } from './page.js';
import { ModelResults } from './results.js';

/** @type {(index: { get: (slug: string) => object }, records: { slug: string }[]) => void} */
const fill = (index, records) =>
  records.forEach((record) => Object.assign(index.get(record.slug), record));

/** @param {Circumstances} circumstances */
const areUsual = ({ context, ram }) => !context && ram === undefined;

export class LightData {
  #files;

  /** @param {Read} read it must unpack the .json.gz files that it is asked for */
  static async open(read) {
    const site = await read('light/site.json.gz');
    const indexes = await readIndexes(async (path) => site[path.replace('.json', '')]);
    return new LightData(read, indexes, site);
  }

  /**
   * @param {Read} read
   * @param {Indexes} indexes
   * @param {any} site what templates see under that name
   */
  constructor(read, indexes, site) {
    this.#files = new Dataset((path) => read(`light/${path}.json.gz`), indexes);
    this.indexes = indexes;
    this.site = site;
  }

  /** The indexes open with little more than names. This fills in the rest of every record. */
  async loadCatalog() {
    const { models, hardware, ...lists } = await this.#files.file('catalog');
    fill(this.indexes.models, models.models);
    fill(this.indexes.hardware, hardware.hardware);
    Object.assign(this.site, lists);
  }

  /**
   * Only the picks for one workload, which is enough to rank the model's devices. It needs the
   * catalog. With circumstances, each is the plan for them; `context` is then the least.
   * @param {string} model
   * @param {string} workload
   * @param {Circumstances} [circumstances]
   */
  async picks(model, workload, circumstances = {}) {
    const { models, workloads, hardware } = this.indexes;
    const { slug } = models.get(model);
    const { slug: use } = workloads.get(workload);
    const { columns, plans } = await this.#files.file(`plans/model/${slug}`);
    const pairs = Object.fromEntries(
      hardware.all.map((device) => {
        const pick = planIn(plans[device.slug], device, use, circumstances);
        return [device.slug, { [use]: { pick } }];
      }),
    );
    const shard = { model: slug, columns: { pick: columns }, pairs };
    return new ModelResults(this.indexes, /** @type {any} */ (shard));
  }

  /**
   * All results of a model on one device. Of other devices it has what a page lists.
   * @param {string} model
   * @param {string} hardware
   */
  async results(model, hardware) {
    const { models, hardware: devices, support } = this.indexes;
    const place = devices.all.indexOf(devices.get(hardware));
    const { slug } = models.get(model);
    const head = await this.#files.file(`heads/${slug}`);
    const number = head.part_starts.findLastIndex((/** @type {number} */ start) => start <= place);
    const part = await this.#files.file(`parts/${slug}/${number}`);
    fill(models, [head.model]);
    this.indexes.prices.models[model] = head.offer;
    for (const { support: rows, ...device } of part.hardware) {
      fill(devices, [device]);
      support.hardware[device.slug] = rows;
    }
    return new ModelResults(this.indexes, (part.joined ??= joinedShard(head.shard, part.shard)));
  }

  /** @type {(hardware: string, workload: string) => Promise<any>} */
  #ofDevice(hardware, workload) {
    const { workloads, hardware: devices } = this.indexes;
    return this.#files.file(
      `summaries/${workloads.get(workload).slug}/${devices.get(hardware).slug}`,
    );
  }

  /**
   * @param {string} hardware
   * @param {string} workload the only one that it holds
   * @param {Circumstances} [circumstances] as for `picks`
   * @returns {Promise<Doc.DeviceSummary>}
   */
  async summary(hardware, workload, circumstances = {}) {
    if (areUsual(circumstances)) return (await this.#ofDevice(hardware, workload)).summary;
    const { models, modes } = this.indexes;
    const device = this.indexes.hardware.get(hardware);
    const file = await this.#files.file(`plans/hardware/${device.slug}`);
    const columns = ['model', ...file.columns];
    const [scores, speed] = ['rank_scores', 'decode_tok_s'].map((name) => columns.indexOf(name));
    const rows = models.all
      .map(({ slug }) => [slug, ...planIn(file.plans[slug], device, workload, circumstances)])
      .filter((row) => row[scores]);
    /** @type {(mode: number) => number[]} */
    const order = (mode) =>
      [...rows.keys()].sort(
        (a, b) => rows[b][scores][mode] - rows[a][scores][mode] || rows[b][speed] - rows[a][speed],
      );
    const rankings = Object.fromEntries(modes.all.map(({ slug }, mode) => [slug, order(mode)]));
    return { $schema: '', hardware, columns, workloads: { [workload]: { rows, rankings } } };
  }

  /**
   * The best model for a device, the fastest good one, and the one for long contexts, each with
   * its plan's figures and command.
   * @type {(hardware: string, workload: string, ram?: number) => Promise<Record<string, any>[]>}
   */
  async topPicks(hardware, workload, ram) {
    const { top } = await this.#ofDevice(hardware, workload);
    return top[String(ram)] ?? top.usual;
  }

  /**
   * The document that `fitgrid show --json` prints.
   * @param {string} model
   * @param {string} hardware
   * @param {PageChoice} [choice]
   */
  async page(model, hardware, choice = {}) {
    const { workload = this.indexes.defaults.workload } = choice;
    const [results, summary] = await Promise.all([
      this.results(model, hardware),
      this.summary(hardware, workload),
    ]);
    return buildPage(results, summary, choice);
  }
}
