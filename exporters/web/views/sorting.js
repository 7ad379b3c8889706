/**
 * By the address's `sort`: a member, after a "-" for descending. Unknown values go last in either
 * direction, since an unknown price is not a low one.
 * @template Row
 * @param {Row[]} rows
 * @param {string | undefined} order
 * @param {Record<string, (row: Row) => unknown>} keys for what is not sorted by its own member
 */
export function sorted(rows, order = '', keys = {}) {
  const column = order.replace(/^-/, '');
  const keyOf = Object.hasOwn(keys, column)
    ? keys[column]
    : (/** @type {any} */ row) => row[column];
  return rows.toSorted((first, second) => {
    const [a, b] = [keyOf(first) ?? null, keyOf(second) ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const difference =
      typeof a === 'string' ? a.localeCompare(String(b), 'en', { numeric: true }) : a - b;
    return order.startsWith('-') ? -difference : difference;
  });
}
