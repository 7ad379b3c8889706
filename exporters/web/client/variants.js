// The fine-tunes, merges and re-uploads of an export's models, each answered in its own files.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { Indexes, Read } from './dataset.js' */
import { buildName } from './build-name.js';
import { members, NotExported, record } from './rows.js';

/** @typedef {Doc.Variant & { file_stem: string | null, plans: string }} StoredVariant */
/**
 * A row of the view `variant_fits`, in fewer columns.
 * @typedef {Doc.VariantSetup & {
 *   workload: string, repo: string | null, fit: Doc.Fit, verdict: Doc.Verdict, grade: Doc.Grade,
 *   score: number, required_gib: number, host_ram_gib: number | null,
 *   decode_tok_s: number | null, ttft_ms: number | null, command: string | null }} VariantFit
 */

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
    this.#index ??= this.#read('variants/index.json');
    this.#index.catch(() => (this.#index = undefined));
    const { first_keys: keys } = await this.#index;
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
   * Its plan in each workload. There is none if no runtime here loads its files.
   * @type {(variant: StoredVariant, hardware: string) => Promise<VariantFit[]>}
   */
  async #fits(variant, hardware) {
    /** @type {Doc.VariantPlans} */
    const list = await this.#read(`variants/plans/${variant.plans}.json`);
    const own = (/** @type {string | null} */ text) =>
      text
        ?.replaceAll(list.marks.repo, variant.repo ?? '')
        .replaceAll(list.marks.file_stem, variant.file_stem ?? '{stem}')
        .replaceAll(list.marks.slug, variant.slug) ?? null;
    return (list.hardware[hardware] ?? []).map((row, place) => {
      const { setup, command, outcome, ...figures } = record(list.columns, row);
      return {
        workload: list.workloads[place],
        ...list.setups[setup],
        repo: variant.repo,
        file_name: own(list.setups[setup].file_name),
        ...record(['fit', 'verdict', 'grade'], list.outcomes[outcome]),
        ...figures,
        command: own(list.commands[command]),
      };
    });
  }

  /**
   * A variant's answer on a device. For all else, its model's page holds.
   * @param {string} slug
   * @param {string} hardware
   */
  async page(slug, hardware, workload = this.#indexes.defaults.workload) {
    const { words, models, workloads } = this.#indexes;
    const device = members(this.#indexes.hardware.get(hardware), ['slug', 'name']);
    workloads.get(workload);
    const variant = await this.#stored(slug);
    if (!variant) throw new NotExported(`This export has no variant '${slug}'.`);
    const fits = await this.#fits(variant, device.slug);
    const result = fits.find((fit) => fit.workload === workload) ?? null;
    return {
      slug: `${slug}-on-${device.slug}`,
      title: words.text('page', 'title', { model_name: variant.name, hardware_name: device.name }),
      variant: {
        ...shown(variant),
        text: words.text('page', 'variant_of', { base_name: models.get(variant.model).name }),
      },
      hardware: device,
      workload,
      verdict: words.coded('verdict', result?.verdict ?? 'unsupported'),
      fit: words.coded('fit', result?.fit ?? 'unsupported'),
      result,
      workloads: fits.map((fit) => ({
        ...fit,
        name: workloads.get(fit.workload).name,
        fit_text: words.text('fit', fit.fit),
      })),
    };
  }
}
