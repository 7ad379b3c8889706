// Finds models and devices by the names that people type, as `fitgrid show` does. It mirrors
// schema/support/name_index.cpp, and a test holds the two equal.

/** @import { Known } from '../schemas/fitgrid.js' */
/** @import { Spelling } from './spelling.js' */
import { buildName } from './build-name.js';
import {
  containsWords,
  deviceReadings,
  isNumeric,
  keyOf,
  modelReadings,
  namesALaptop,
  spellingOf,
} from './spelling.js';

/** @typedef {{ slug: string, name: string }} Named */
/** @typedef {Named & { known: Known }} Nameable */
/** @typedef {Spelling & { typed: string, isLaptop: boolean }} Query */

/**
 * One for each of a record's names; the slug's comes first.
 * @type {(record: Nameable) => Entry[]}
 * @typedef {{ record: Named, words: string[], whole: string, bare: string, gib: number | null,
 *   isDesktop: boolean, isTag: boolean, isSlug: boolean }} Entry
 */
function entriesOf(record) {
  const { names, aliases, is_desktop_card: isDesktop, memory_gib: gib } = record.known;
  const spellings = [record.slug, ...names, ...aliases].map(spellingOf);
  const size = gib ?? spellings.find((spelling) => spelling.gib)?.gib ?? null;
  return spellings.map(({ words, bare }, place) => ({
    record,
    words: size ? [...words, `${size}gb`] : words,
    whole: keyOf(words),
    bare: keyOf(bare),
    gib: size,
    isDesktop,
    isTag: aliases[place - 1 - names.length]?.includes(':') ?? false,
    isSlug: !place,
  }));
}

/** @type {(entry: Entry, query: Query, gib: number | null) => boolean} */
function admits(entry, query, gib) {
  const share = gib && entry.gib ? gib / entry.gib : 0;
  const sharesMaxQ = entry.words.includes('maxq') && !query.words.includes('laptop');
  return (
    (!gib || (share >= 0.92 && share <= 1.02)) &&
    (!query.isLaptop || !entry.isDesktop || sharesMaxQ) &&
    (!entry.isTag || query.typed.includes(':'))
  );
}

/** @param {(() => Named[])[]} steps */
const firstFound = (steps) =>
  steps.reduce((found, step) => (found.length ? found : step()), /** @type {Named[]} */ ([]));

/**
 * A record drops out when another's slug has the same words and fewer, or if it is a modded card.
 * @param {Named[]} found
 */
function plainest(found) {
  const slugs = found.map(({ slug }) =>
    spellingOf(slug).words.filter((word) => !/^\d.*(gb|c)$/.test(word)),
  );
  /** @type {(words: string[], word: string) => number} */
  const count = (words, word) => words.filter((each) => each === word).length;
  /** @type {(plain: string[], slug: string[]) => boolean} */
  const isWithin = (plain, slug) =>
    plain.length < slug.length && plain.every((word) => count(plain, word) <= count(slug, word));
  const kept = found.filter((_, at) => !slugs.some((other) => isWithin(other, slugs[at])));
  const stock = kept.filter(({ name }) => !spellingOf(name).words.includes('modded'));
  return stock.length ? stock : kept;
}

/** @param {string} typed */
function queryOf(typed) {
  const spelling = spellingOf(typed);
  return { ...spelling, typed, isLaptop: namesALaptop(spelling.words) };
}

export class Names {
  #entries;
  #readings;
  #withoutBuild;

  /** @param {Nameable[]} models */
  static ofModels = (models) =>
    new Names(models.flatMap(entriesOf), modelReadings, (typed) => buildName(typed).model);

  /** @param {Nameable[]} devices */
  static ofHardware = (devices) => new Names(devices.flatMap(entriesOf), deviceReadings);

  /**
   * @param {Entry[]} entries
   * @param {(name: string) => Spelling[][]} readings
   * @param {(typed: string) => string} withoutBuild
   */
  constructor(entries, readings, withoutBuild = (typed) => typed) {
    this.#withoutBuild = withoutBuild;
    this.#entries = entries;
    this.#readings = readings;
  }

  /** @type {(query: Query, gib: number | null, test: (entry: Entry) => boolean) => Named[]} */
  #where(query, gib, test) {
    const entries = this.#entries.filter((entry) => test(entry) && admits(entry, query, gib));
    return [...new Set(entries.map(({ record }) => record))];
  }

  /** @type {(query: Query, words: string[], gib: number | null, slugsOnly?: boolean) => Named[]} */
  #byWords(query, words, gib, slugsOnly = false) {
    if (!words.length) return [];
    return this.#where(
      query,
      gib,
      (entry) => (entry.isSlug || !slugsOnly) && containsWords(entry.words, words),
    );
  }

  /**
   * One record is what `show` takes; several are what it asks you to choose from.
   * @param {string} typed
   * @returns {Named[]}
   */
  find(typed) {
    const exact = this.#entries.find(({ record }) => record.slug === typed.toLowerCase());
    if (exact) return [exact.record];
    const query = queryOf(typed);
    const plain = this.#withoutBuild(typed);
    /** @type {(kind: 'whole' | 'bare', key: string, gib: number | null) => Named[]} */
    const byKey = (kind, key, gib) =>
      key ? this.#where(query, gib, (entry) => entry[kind] === key) : [];
    if (plain !== typed.trim() && plain !== typed) {
      const own = byKey('whole', keyOf(query.words), null);
      return own.length ? plainest(own) : this.find(plain);
    }
    /** @param {(spelling: Spelling) => Named[]} find */
    const byReading = (find) =>
      [[query], ...this.#readings(typed)].map((reading) => () => [
        ...new Set(reading.flatMap(find)),
      ]);
    return plainest(
      firstFound([
        () => byKey('whole', keyOf(query.words), null),
        () => this.#byWords(query, query.words, null, true),
        ...byReading(({ bare, gib }) => byKey('bare', keyOf(bare), gib)),
        () => this.#byWords(query, query.words, null),
        ...byReading(({ bare, gib }) => this.#byWords(query, bare, gib)),
      ]),
    );
  }

  /**
   * All that `find` gives, and all whose words start as the typed ones do. What is typed as one
   * word must be so in the name: "m1" starts "M1 Max", but not "MI300X 192GB".
   * @param {string} typed
   */
  matching(typed) {
    const query = queryOf(typed);
    if (typed.trim() && !query.words.length) return [];
    const starts = query.words.reduce((joined, word) => {
      const longer = joined.at(-1) + word;
      const isJoined = isNumeric(word) && typed.toLowerCase().includes(longer);
      return isJoined ? joined.with(-1, longer) : [...joined, word];
    }, /** @type {string[]} */ ([]));
    const begun = this.#where(query, null, ({ words }) =>
      starts.every((start) => words.some((_, at) => keyOf(words.slice(at)).startsWith(start))),
    );
    return typed.trim() ? [...new Set([...this.find(typed), ...begun])] : begun;
  }

  /**
   * What `matching` gives, the likeliest first.
   * @param {string} typed
   */
  suggest(typed) {
    const all = this.matching(typed);
    if (!typed.trim()) return all;
    return [
      ...new Set([...this.find(typed), ...all.sort((a, b) => a.slug.length - b.slug.length)]),
    ];
  }

  /**
   * For a name that finds nothing: what has its numbers, and as many other words as go with them.
   * @param {string} typed
   */
  near(typed) {
    const query = queryOf(typed);
    const kept = query.words.reduce(
      (words, word) =>
        this.#byWords(query, [...words, word], null).length ? [...words, word] : words,
      query.words.filter(isNumeric),
    );
    return plainest(this.#byWords(query, kept, null));
  }
}
