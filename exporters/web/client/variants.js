// The fine-tunes, merges and re-uploads of an export's models, each answered in its own files.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { Indexes, Read } from './dataset.js' */
import { buildName } from './build-name.js';
import { answerOf } from './page.js';
import { ModelResults } from './results.js';
import { members, NotExported, record } from './rows.js';

/** @typedef {Doc.Variant & { file_stem: string | null, list: string }} StoredVariant */

// A short text may be the start of every name.
const mostFilesSearched = 4;

/** As exporters/formats/json/variant_files.cpp makes the keys. @param {string} text */
const squashed = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, '');

/** @param {string} slug */
const keyOfSlug = (slug) => squashed(slug.slice(Math.max(0, slug.indexOf('--'))));

/** @param {string} text */
const lastPiece = (text) => text.slice(text.lastIndexOf('/') + 1);

/** @type {(variant: StoredVariant) => Doc.Variant} */
const shown = (variant) =>
  members(variant, ['slug', 'name', 'repo', 'model', 'relation', 'downloads']);

/** @param {StoredVariant} variant */
const keysOf = ({ slug, name, repo, file_stem }) => [
  keyOfSlug(slug),
  ...[name, name.slice(name.indexOf('_') + 1), lastPiece(repo ?? ''), file_stem ?? ''].map(
    squashed,
  ),
];

/** The owner and the name in a repo, a URL, REPO:LABEL, a file's name or a slug. @param {string} text */
function readTyped(text) {
  const typed = text.trim().replace(/^(https?:\/\/)?(www\.)?(huggingface\.co|hf\.co)\//i, '');
  const [, slugOwner, slugName] = /^hf-(.+?)--(.*)$/i.exec(typed) ?? [];
  if (slugOwner) return { owner: squashed(slugOwner), key: squashed(slugName) };
  const [first, second] = typed.split(/[:?#]/)[0].split('/');
  const name = second ?? first;
  return {
    owner: second === undefined ? '' : squashed(first),
    key: squashed(/\.gguf$/i.test(name) ? buildName(name).model : name),
  };
}

/** A variant's plans on one device. Its part has a shard's tables, with marks for its names. */
class VariantResults extends ModelResults {
  #part;
  #places;
  #marks;

  /**
   * @param {Indexes} indexes
   * @param {Doc.VariantPlans} part
   * @param {StoredVariant} variant
   * @param {string} hardware
   */
  constructor(indexes, part, { slug, name, repo, model, file_stem, list }, hardware) {
    super(indexes, /** @type {any} */ ({ ...part, model, pairs: { [hardware]: {} } }));
    this.#part = part;
    this.#places = part.lists[list].plans.slice(
      part.hardware.indexOf(hardware) * part.workloads.length,
    );
    this.hasPlans = this.#places.length > 0;
    this.#marks = [
      [part.marks.repo, repo ?? ''],
      [part.marks.file_stem, file_stem ?? '{stem}'],
      // LM Studio's key and Ollama's name, as compute/commands/recipes.cpp makes them.
      [
        lastPiece(part.marks.repo),
        lastPiece(repo ?? '')
          .toLowerCase()
          .replace(/[-_]gguf$/, ''),
      ],
      [`${part.marks.slug}:`, `${slug.slice(0, 70)}:`],
      [part.marks.slug, slug],
    ];
    this.model = {
      ...this.model,
      ...part.lists[list].model,
      ...{ slug, name, hf_repo: repo, organization: repo?.split('/')[0] ?? null, license: null },
      quality_basis: /** @type {const} */ ('estimated'),
    };
  }

  /** @param {string} text */
  #named(text) {
    return this.#marks.reduce((named, [mark, own]) => named.replaceAll(mark, () => own), text);
  }

  /** @type {ModelResults['plan']} */
  plan(hardware, workload) {
    const { columns, plans, support, workloads } = this.#part;
    const place = workloads.indexOf(this.indexes.workloads.get(workload).slug);
    const plan = record(columns.plans, /** @type {any} */ (plans[this.#places[place]]));
    const need = this.need(plan.need);
    const result = this.joined(hardware, workload, plan.result, {
      ...record(columns.support, support[plan.support]),
      ...need,
      repo: need.repo && this.#named(need.repo),
      file_name: need.file_name && this.#named(need.file_name),
      plan,
    });
    // A list of files has no plain results to choose these from.
    return Object.assign(result, { recommended_quant: null, highest_quant: null });
  }

  /** @type {ModelResults['judged']} */
  judged(result) {
    return result;
  }

  /** @type {ModelResults['commands']} */
  commands(need, machineWords) {
    return super
      .commands(need, machineWords)
      .map((run) => ({ ...run, command: this.#named(run.command) }));
  }
}

export class Variants {
  #read;
  #indexes;
  /** @type {Promise<Doc.VariantIndex> | undefined} */
  #index;

  /**
   * @param {Read} read
   * @param {Indexes} indexes
   */
  constructor(read, indexes) {
    this.#read = read;
    this.#indexes = indexes;
  }

  #loadedIndex() {
    this.#index ??= this.#read('variants/index.json');
    this.#index.catch(() => (this.#index = undefined));
    return this.#index;
  }

  /** @type {(path: string) => Promise<StoredVariant[]>} */
  async #rows(path) {
    const { columns, rows } = /** @type {Doc.VariantRows} */ (await this.#read(path));
    return rows.map((row) => record(columns, row));
  }

  /**
   * Those of the files that may hold a key from `first` to `last`.
   * @type {(first: string, last: string, most?: number) => Promise<StoredVariant[]>}
   */
  async #between(first, last, most = Infinity) {
    if (!this.#indexes.models.all.some((model) => model.variants)) return [];
    const { first_keys: keys } = await this.#loadedIndex();
    const parts = [...keys.keys()].filter(
      (part) => keys[part] <= last && (keys[part + 1] ?? first) >= first,
    );
    const files = parts.slice(0, most).map((part) => this.#rows(`variants/names/${part}.json`));
    return (await Promise.all(files)).flat();
  }

  /** @param {string} slug */
  async #stored(slug) {
    const key = keyOfSlug(slug);
    return (await this.#between(key, key)).find((variant) => variant.slug === slug);
  }

  /** @param {string} slug */
  async get(slug) {
    const variant = await this.#stored(slug);
    return variant ? shown(variant) : null;
  }

  /**
   * Those whose name starts with the text: whole names first, and then by their downloads.
   * @param {string} text
   */
  async search(text, most = 8) {
    const { owner, key } = readTyped(text);
    if (!key) return [];
    const near = await this.#between(key, `${key}~`, mostFilesSearched);
    const found = [...new Map(near.map((variant) => [variant.slug, variant])).values()].filter(
      (variant) =>
        keysOf(variant).some((own) => own.startsWith(key)) &&
        (!owner || squashed(variant.repo?.split('/')[0] ?? '') === owner),
    );
    const isWhole = (/** @type {StoredVariant} */ variant) => Number(keysOf(variant).includes(key));
    return found
      .sort((a, b) => isWhole(b) - isWhole(a) || (b.downloads ?? 0) - (a.downloads ?? 0))
      .slice(0, most)
      .map(shown);
  }

  /** All of a model's, the most downloaded first. @param {string} model */
  async of(model) {
    const { slug, variants } = this.#indexes.models.get(model);
    return variants ? (await this.#rows(`variants/of/${slug}.json`)).map(shown) : [];
  }

  /**
   * The members of `show --json` that rest on a variant's plans, beside its row as `variant`. If no
   * runtime here loads its files, `result` is null and the rest is missing.
   * @param {string} slug
   * @param {string} hardware
   */
  async page(slug, hardware, workload = this.#indexes.defaults.workload) {
    const { words, models, hardware: devices } = this.#indexes;
    const device = devices.get(hardware);
    const variant = await this.#stored(slug);
    if (!variant) throw new NotExported(`This export has no variant '${slug}'.`);
    const base = models.get(variant.model);
    const parts = (await this.#loadedIndex()).parts[base.slug] ?? 1;
    const number = Math.floor((devices.all.indexOf(device) * parts) / devices.all.length);
    const part = await this.#read(`variants/plans/${base.slug}/${number}.json`);
    const results = new VariantResults(this.#indexes, part, variant, device.slug);
    const about = {
      variant: shown(variant),
      variant_of: {
        model: base.slug,
        text: words.text('page', 'variant_of', { base_name: base.name }),
      },
    };
    /** @param {string} use */
    const planFor = (use) => results.plan(device.slug, use);
    if (results.hasPlans) return { ...answerOf(results, planFor(workload), planFor), ...about };
    return {
      slug: `${slug}-on-${device.slug}`,
      title: words.text('page', 'title', { model_name: variant.name, hardware_name: device.name }),
      model: members(variant, ['slug', 'name']),
      hardware: members(device, ['slug', 'name']),
      verdict: words.coded('verdict', 'unsupported'),
      result: null,
      ...about,
    };
  }
}
