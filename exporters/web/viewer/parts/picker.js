// Search boxes for a model and a device, after the ARIA combobox pattern.

/** @import { Named } from '../../client/names.js' */
/** @import { Route } from '../../views/routes.js' */
/** @import { Kind } from '../../views/site.js' */
import { changed, leadingTo } from '../../views/routes.js';
import { openCatalog, routeOf } from '../here.js';
import { h, one } from './dom.js';

const mostSuggestions = 50;
const kinds = /** @type {const} */ (['model', 'hardware']);

/** What is typed stays until it is picked or given up, whatever loads meanwhile. */
class SearchBox {
  /** @type {Named[]} */
  found = [];
  /** @type {Named | null} */
  picked = null;
  active = -1;
  /** The label that the picked model's name stated, as it was typed. */
  label = '';
  /** @type {(record: Named) => string} */
  labelOf = () => '';

  /**
   * @param {HTMLInputElement} input
   * @param {Kind} kind
   * @param {() => void} onPick
   */
  constructor(input, kind, onPick) {
    this.input = input;
    this.kind = kind;
    this.onPick = onPick;
    this.list = one(`#${input.id}-list`);
    this.words = /** @type {HTMLElement} */ (input.closest('.picker')).dataset;
    this.isTyped = input.value !== '';
    input.oninput = () => {
      this.isTyped = true;
      this.open();
    };
    // Coming back to a box selects its text, so that typing starts afresh.
    let wasFocused = false;
    input.onpointerdown = () => (wasFocused = document.activeElement === input);
    input.onclick = () => {
      if (!this.isTyped || !wasFocused) input.select();
      this.open();
    };
    input.onkeydown = (event) => this.keydown(event);
    input.onblur = ({ relatedTarget }) => {
      this.close();
      // Only on the way to the other box: elsewhere the reader has turned to something else.
      if (relatedTarget instanceof Element && relatedTarget.matches('[data-picks]'))
        this.accept(false);
    };
    if (this.isTyped && document.activeElement?.matches(`[data-picks]:not(#${input.id})`))
      this.accept(false);
    // A press on the list must not take the focus, or the list would close before the click.
    this.list.onmousedown = (event) => event.preventDefault();
    if (this.isTyped && document.activeElement === input) this.open();
  }

  /** @param {Named | null} record */
  set(record) {
    const isWhollySelected = this.input.selectionStart === 0 && Boolean(this.input.selectionEnd);
    [this.picked, this.isTyped] = [record, false];
    this.input.value = record?.name ?? '';
    if (isWhollySelected && document.activeElement === this.input) this.input.select();
  }

  /** @param {Named} record */
  pick(record) {
    this.close();
    this.label = this.labelOf(record);
    this.set(record);
    if (document.activeElement === this.input) this.input.select(); // so that typing starts afresh
    this.onPick();
  }

  /** @param {number} place -1 for none */
  highlight(place) {
    this.active = place;
    [...this.list.children].forEach((option, at) => (option.ariaSelected = String(at === place)));
    const option = this.list.children[place];
    option?.scrollIntoView({ block: 'nearest' });
    if (option) this.input.setAttribute('aria-activedescendant', option.id);
    else this.input.removeAttribute('aria-activedescendant');
  }

  /** @type {(options: HTMLElement[], note?: string) => void} */
  showList(options, note = '') {
    if (document.activeElement !== this.input) return;
    const remark = h('li', { role: 'option', 'aria-disabled': 'true' }, note);
    this.list.replaceChildren(...options, ...(note ? [remark] : []));
    this.list.hidden = false;
    this.list.scrollTop = 0;
    this.input.ariaExpanded = 'true';
  }

  /** @type {(record: Named & { detail: string }, place: number) => HTMLElement} */
  option(record, place) {
    const option = h(
      'li',
      { role: 'option', id: `${this.input.id}-${place}` },
      h('span', {}, record.name),
      h('small', {}, record.detail),
    );
    option.onclick = ({ pointerType }) => {
      if (pointerType === 'touch') this.input.blur(); // or the keyboard would cover the answer
      this.pick(record);
    };
    return option;
  }

  /** Lists what the text may mean, and highlights it if that is one record. */
  async open() {
    if (!this.found.length) this.showList([], this.words.loading);
    const site = await openCatalog().catch(() => this.showList([], this.words.failed));
    if (!site) return;
    const typed = this.isTyped ? this.input.value.trim() : '';
    const names = site.names[this.kind];
    if (this.kind === 'model')
      this.labelOf = ({ slug }) => (site.models.bySlug.has(slug) ? site.labelIn(typed, slug) : '');
    const suggested = names.suggest(typed);
    const listed = suggested.length ? suggested : names.near(typed);
    const { choices, help } = site.offered(
      this.kind,
      listed.slice(0, typed ? mostSuggestions : undefined),
      typed,
    );
    const isSought = this.kind === 'model' && typed && routeOf(location).view !== 'compare';
    const variants = (isSought && (await site.variants.search(typed).catch(() => null))) || [];
    if (typed !== (this.isTyped ? this.input.value.trim() : '')) return; // a later call lists them
    choices.push(
      ...variants.map(({ slug, name, repo }) => ({
        slug,
        name,
        detail: repo?.split('/')[0] ?? '',
      })),
    );
    this.found = choices;
    this.showList(
      choices.map((record, place) => this.option(record, place)),
      choices.length ? help : this.words.noMatch,
    );
    const isOwnRepo = typed.includes('/') && variants.length === 1;
    const meant = [isOwnRepo ? variants : [], names.find(typed), [...suggested, ...variants]].find(
      ({ length }) => typed && length === 1,
    )?.[0];
    this.highlight(choices.findIndex(({ slug }) => slug === meant?.slug));
  }

  close() {
    this.list.hidden = true;
    this.input.ariaExpanded = 'false';
    this.highlight(-1);
  }

  /**
   * Takes the highlighted record. A name that means several is never guessed at.
   * @param {boolean} isEnter
   */
  async accept(isEnter) {
    if (this.active < 0 && this.isTyped) await this.open();
    if (this.active >= 0) this.pick(this.found[this.active]);
    else if (isEnter && this.found.length && !this.list.hidden) this.highlight(0);
  }

  /** @param {KeyboardEvent} event */
  keydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const count = this.found.length;
    if (event.isComposing) return;
    if (event.key === 'Tab') return void this.accept(false);
    if (step && (this.list.hidden || !count)) this.open();
    else if (step)
      this.highlight((Math.max(this.active, step < 0 ? 0 : -1) + step + count) % count);
    else if (event.key === 'Enter') this.accept(true);
    else if (event.key === 'Escape' && this.list.hidden) this.set(this.picked);
    else if (event.key === 'Escape') this.close();
    else return;
    event.preventDefault();
  }
}

/**
 * A pick leads to the pair's page once there are two, and before that to the ranking. In a
 * comparison it adds a column.
 * @param {(route: Route, control?: Element) => void} go
 */
export function pairPicker(go) {
  /** @type {SearchBox[]} */
  let boxes = [];

  /** @param {Kind} kind */
  function onPick(kind) {
    const route = routeOf(location);
    const box = boxes[kinds.indexOf(kind)];
    const slug = String(box.picked?.slug);
    const slugs = boxes.flatMap(({ picked, isTyped }) => (picked && !isTyped ? picked.slug : []));
    if (route.view === 'compare') {
      const name = kind === 'model' ? 'models' : 'hardware';
      box.set(null);
      go(changed(route, { [name]: [route.query[name] ?? [], slug].flat().join(',') }), box.input);
    } else if (slugs.length < 2) go(leadingTo(route, kind, [slug]));
    else {
      const build = boxes[0].label;
      const next = leadingTo(route, 'can-run', slugs, { ram: route.query.ram });
      go(build ? changed(next, { build, quant: undefined }) : next);
    }
  }

  /** Shows what the page is about, in each box that nothing is being typed in. */
  function follow() {
    if (!one('.picker')) return;
    if (!boxes[0]?.input.isConnected)
      boxes = kinds.map(
        (kind) =>
          new SearchBox(/** @type {HTMLInputElement} */ (one(`#pick-${kind}`)), kind, () =>
            onPick(kind),
          ),
      );
    const about = one('h1').dataset;
    for (const box of boxes) {
      const slug = about[box.kind];
      if (slug !== box.picked?.slug) box.label = '';
      if (!box.isTyped) box.set(slug ? { slug, name: String(about[`${box.kind}Name`]) } : null);
    }
  }

  follow();
  return { follow, forgetTyping: () => boxes.forEach((box) => (box.isTyped = false)) };
}
