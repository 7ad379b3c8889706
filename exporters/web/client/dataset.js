// Opens a JSON export, in a browser or on a server.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { PageChoice } from './page.js' */
import { buildPage } from './page.js';
import { ModelResults } from './results.js';
import { Index } from './rows.js';
import { Variants } from './variants.js';
import { Words } from './wording.js';

/** @typedef {(path: string) => Promise<any>} Read Gives the parsed file at a path of the export. */
/** @typedef {Awaited<ReturnType<typeof readIndexes>>} Indexes */

const keptFiles = 12;

/** @param {Read} read */
export async function readIndexes(read) {
  const names = [
    'models',
    'hardware',
    'quants',
    'workloads',
    'modes',
    'support',
    'prices',
    'wording',
  ];
  const files = await Promise.all(names.map((name) => read(`${name}.json`)));
  const [models, hardware, quants, workloads, modes, support, prices, wording] =
    /** @type {[Doc.ModelIndex, Doc.HardwareIndex, Doc.QuantIndex, Doc.WorkloadIndex, Doc.ModeIndex, Doc.SupportIndex, Doc.PriceIndex, any]} */ (
      files
    );
  return {
    models: new Index('model', models.models),
    hardware: new Index('device', hardware.hardware),
    namedHardware: new Index('device', [...hardware.hardware, ...hardware.others]),
    quants: new Index('quant', quants.quants),
    workloads: new Index('workload', workloads.workloads),
    modes: new Index('mode', modes.modes),
    defaults: { workload: workloads.default, mode: modes.default },
    support,
    prices,
    words: new Words(wording),
  };
}

export class Dataset {
  /** @type {Map<string, Promise<any>>} */
  #recent = new Map();
  #read;

  /** @param {Read} read */
  static async open(read) {
    return new Dataset(read, await readIndexes(read));
  }

  /**
   * @param {Read} read
   * @param {Indexes} indexes
   */
  constructor(read, indexes) {
    this.#read = read;
    this.indexes = indexes;
    this.variants = new Variants((path) => this.file(path), indexes);
  }

  /**
   * Any file of the export. The last few are kept.
   * @param {string} path
   */
  file(path) {
    const file = this.#recent.get(path) ?? this.#read(path);
    this.#recent.delete(path);
    this.#recent.set(path, file);
    file.catch(() => this.#recent.delete(path));
    if (this.#recent.size > keptFiles) this.#recent.delete([...this.#recent.keys()][0]);
    return file;
  }

  // A slug is looked up before it joins a path, so that one from a URL cannot name another file.

  /** @param {string} model */
  async results(model) {
    const { slug } = this.indexes.models.get(model);
    return new ModelResults(this.indexes, await this.file(`models/${slug}.json`));
  }

  /**
   * @param {string} hardware
   * @returns {Promise<Doc.DeviceSummary>}
   */
  async summary(hardware) {
    return this.file(`hardware/${this.indexes.hardware.get(hardware).slug}.json`);
  }

  /**
   * @param {string} workload
   * @returns {Promise<Doc.HeatMap>}
   */
  async heatMap(workload) {
    return this.file(`heatmaps/${this.indexes.workloads.get(workload).slug}.json`);
  }

  /** @returns {Promise<Doc.Measurements>} */
  measurements() {
    return this.file('measurements.json');
  }

  /**
   * The document that `fitgrid show --json` prints.
   * @param {string} model
   * @param {string} hardware
   * @param {PageChoice} [choice]
   */
  async page(model, hardware, choice = {}) {
    const [results, summary] = await Promise.all([this.results(model), this.summary(hardware)]);
    return buildPage(results, summary, choice);
  }
}

/**
 * No device's slug holds "-on-", so a page's splits at the last one.
 * @param {string} slug
 */
export function splitPageSlug(slug) {
  const at = slug.lastIndexOf('-on-');
  return at < 0
    ? { model: slug, hardware: '' }
    : { model: slug.slice(0, at), hardware: slug.slice(at + 4) };
}
