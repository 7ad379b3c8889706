// A control's name is a choice in the address, so that every state of a view can be linked to.

/** @import { Route } from '../../views/routes.js' */
import { all, one } from './dom.js';
import { sliderTokens } from './ladder.js';

/** @typedef {(changes: Route['query'], control: Element) => void} Choose */

const namedControls = () =>
  /** @type {HTMLInputElement[]} */ (all('main :is(input, select)[name]'));

/**
 * A control's choice, less the others that it rules out: the control's `data-clears`.
 * @param {HTMLInputElement} control
 * @returns {Route['query']}
 */
function choiceOf(control) {
  const { name, value, type, checked } = control;
  const cleared = control.closest('[data-clears]')?.getAttribute('data-clears')?.split(' ') ?? [];
  const changes = Object.fromEntries(cleared.map((other) => [other, '']));
  if (type === 'range') return { ...changes, [name]: sliderTokens(control) };
  return { ...changes, [name]: type === 'checkbox' && !checked ? '' : value };
}

/** What the reader chose while the scripts were still on their way. */
export function earlyChoices() {
  const touched = namedControls().filter((control) => {
    if (control instanceof HTMLSelectElement) return control.selectedIndex > 0;
    if (/radio|checkbox/.test(control.type)) return control.checked && !control.defaultChecked;
    return control.value !== control.defaultValue;
  });
  return /** @type {Route['query']} */ (Object.assign({}, ...touched.map(choiceOf)));
}

/** @param {Route} route */
export function setControls({ query }) {
  for (const control of namedControls()) {
    const value = query[control.name] ?? query[String(control.dataset.also)];
    if (control.type === 'range') control.value = control.defaultValue;
    else if (control.type === 'radio')
      control.checked = value ? control.value === value : control.defaultChecked;
    else if (control.type === 'checkbox') control.checked = Boolean(value);
    else if (control.value !== (value ?? '')) control.value = value ?? '';
  }
  for (const table of all('table.long')) {
    const order = query.sort?.replace('price_usd', 'machine_usd') ?? table.dataset.sorted ?? '';
    table.classList.toggle('whole', Boolean(query.all));
    for (const button of all('[name=sort]', table)) {
      const isSorter = button.id === `sort-${order.replace(/^-/, '')}`;
      const direction = order.startsWith('-') ? 'descending' : 'ascending';
      /** @type {HTMLElement} */ (button.parentElement).ariaSort = isSorter ? direction : null;
    }
  }
}

/**
 * In the direction that the button names or, if the table is sorted by it, the other way round.
 * @param {HTMLButtonElement} button
 */
function nextOrder({ value, parentElement }) {
  const column = value.replace(/^-/, '');
  return { ascending: `-${column}`, descending: column }[String(parentElement?.ariaSort)] ?? value;
}

/** @param {HTMLElement} button */
async function copy(button) {
  const code = /** @type {HTMLElement} */ (button.previousElementSibling);
  const label = (button.dataset.label ??= String(button.textContent));
  try {
    await navigator.clipboard.writeText(String(code.textContent));
    button.textContent = String(button.dataset.done);
    setTimeout(() => (button.textContent = label), 1500);
  } catch {
    getSelection()?.selectAllChildren(code); // there is no clipboard without HTTPS
  }
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
  dispatchEvent(new Event('themechange'));
  try {
    localStorage.setItem('fitgrid-theme', style.colorScheme);
  } catch {
    // The choice then lasts until the page is closed.
  }
}

/** @param {Choose} choose */
export function watchControls(choose) {
  one('main').addEventListener('input', (event) => {
    const control = /** @type {HTMLInputElement} */ (event.target);
    if (control.name) choose(choiceOf(control), control);
  });
  addEventListener('click', ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    if (target.name)
      choose({ [target.name]: target.name === 'sort' ? nextOrder(target) : target.value }, target);
    else if ('copies' in target.dataset) copy(target);
    else if (target.id === 'theme') switchTheme();
  });
}
