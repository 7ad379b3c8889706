// What a template's tag stands for. It mirrors exporters/formats/site/template_scopes.cpp, and a
// test holds the two equal.

/** @import { Words } from '../client/wording.js' */
import Mustache from 'mustache';

/** @typedef {(view: string, slugs: string[], query: Record<string, string>) => string | null} Link */
/** @typedef {{ words: Words, link?: Link }} Helpers */

/*! mustache.js: MIT License. Copyright Chris Wanstrath, Jan Lehnardt and its community. */

// The program's own escapes, so that the handler's HTML equals an exported file.
/** @type {Record<string, string>} */
const entities = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

/** @param {string} text */
export const escaped = (text) => String(text).replace(/[&<>"']/g, (letter) => entities[letter]);

Mustache.escape = escaped;

/** @type {(value: any, name: string) => boolean} */
const has = (value, name) => typeof value === 'object' && !!value && Object.hasOwn(value, name);

class Scope extends Mustache.Context {
  /**
   * @param {unknown} view
   * @param {Helpers} helpers
   * @param {Scope} [parent]
   */
  constructor(view, helpers, parent) {
    super(view, parent);
    this.helpers = helpers;
  }

  /** @param {unknown} view */
  push(view) {
    return new Scope(view, this.helpers, this);
  }

  /** @type {(path: string) => any} */
  at(path) {
    if (path === '.') return this.view;
    const names = path.split('.');
    if (!has(this.view, names[0])) return this.parent?.at(path) ?? null;
    return names.reduce(
      (/** @type {any} */ value, name) => (has(value, name) ? value[name] : null),
      this.view,
    );
  }

  /** @param {string} path */
  slugAt = (path) => String(this.at(path)?.slug ?? this.at(path) ?? '');

  /** @type {(helper: string, all: string[]) => unknown} */
  helped(helper, [first, ...rest]) {
    const { words, link } = this.helpers;
    const [second] = rest;
    const value = () => this.at(first) ?? null;
    if (helper === 'say') {
      const scope = this.push(this.at(second ?? '.'));
      const [, group = 'viewer', code] = /** @type {string[]} */ (
        /^(?:([^.]*)\.)?(.*)/.exec(first)
      );
      return words.text(group, code, new Proxy({}, { get: (_, name) => scope.at(String(name)) }));
    }
    if (helper === 'link') {
      const query = rest.map((text) => text.split('=')).filter((parts) => parts.length > 1);
      return link?.(
        first === 'home' ? '' : first,
        rest.filter((text) => !text.includes('=')).map(this.slugAt),
        Object.fromEntries(query.map(([name, path]) => [name, this.slugAt(path)])),
      );
    }
    if (helper === 'shown')
      return value() === null
        ? '—'
        : words.shown(second ?? first, value(), this.at('speed_digits'));
    if (helper === 'fixed') {
      const scale = 10 ** Number(second);
      return value() === null ? '—' : (Math.floor(value() * scale + 0.5) / scale).toFixed(+second);
    }
    if (helper === 'some') return Boolean(Array.isArray(value()) ? value().length : value());
    if (helper === 'place') {
      const member = second?.split('.').at(-1) ?? '';
      /** @type {Record<string, number>[]} */
      const list = value() ?? [];
      const place = second ? list.findIndex((item) => item[member] >= this.at(second)) : -1;
      return place < 0 ? list.length - 1 : place;
    }
    const other = second.startsWith("'") ? second.slice(1, -1) : this.slugAt(second);
    if (helper === 'name') return words.has(first, other) ? words.text(first, other) : other;
    return this.slugAt(first) === other;
  }

  /**
   * As in C++, a zero is true, and false prints nothing.
   * @param {string} tag
   */
  lookup(tag) {
    const [first, ...rest] = tag.split(/ +/);
    const value = rest.length ? this.helped(first, rest) : this.at(first);
    return typeof value === 'number' ? String(value) : value || null;
  }
}

/**
 * The two libraries drop different empty lines, so none is kept.
 * @type {(template: string, facts: object, helpers: Helpers) => string}
 */
export const rendered = (template, facts, helpers) =>
  Mustache.render(template, new Scope(facts, helpers))
    .replace(/[ \t]*[\r\n][ \t\r\n]*/g, '\n')
    .trim();
