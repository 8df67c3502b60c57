// @ts-check
// A table that sorts by the column whose heading is pressed.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => string | number} key
 * @property {string} [kind] The class of its cells.
 */

const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });

/**
 * @param {string | number} one
 * @param {string | number} other
 */
function compareKeys(one, other) {
  if (typeof one === 'number' && typeof other === 'number') return one - other;
  return NATURAL_ORDER.compare(String(one), String(other));
}

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Row} [total] Stays at the foot.
 */
function sortableTable(label, columns, rows, total) {
  /** @param {Row} row */
  const line = (row) =>
    el('tr', {}, columns.map(({ cell, kind = '' }) => el('td', { class: kind }, cell(row))));
  const lines = rows.map((row) => ({ row, element: line(row) }));
  const body = el('tbody', {}, lines.map(({ element }) => element));

  const headings = columns.map(({ name, key, kind = '' }) => {
    const button = el('button', { type: 'button' }, name);
    const heading = el('th', { scope: 'col', class: kind }, button);
    button.addEventListener('click', () => {
      const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
      for (const other of headings) other.removeAttribute('aria-sort');
      heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
      const sorted = [...lines].sort((a, b) => sign * compareKeys(key(a.row), key(b.row)));
      for (const { element } of sorted) body.append(element);
    });
    return heading;
  });

  const head = el('thead', {}, el('tr', {}, headings));
  const foot = total === undefined ? null : el('tfoot', {}, line(total));
  return scroller(label, el('table', { class: 'data' }, head, body, foot), 'card');
}
