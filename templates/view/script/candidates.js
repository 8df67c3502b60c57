// @ts-check
// The candidates of an improvement discovery. A ranked column sorts by rank, not by spelling.

/** @type {Record<string, 'bad' | 'warn' | undefined>} */
const SEVERITY_TONES = { critical: 'bad', high: 'bad', medium: 'warn' };

/** @param {Candidates} candidates */
function candidateTable({ columns, rows }) {
  /** @type {Column<Tokens[]>[]} */
  const shown = columns.map(({ name, ranking }, i) => {
    const ranks = ranking.map((word) => word.toLowerCase());
    /** @param {Tokens[]} row */
    const text = (row) => plainText(row[i]).toLowerCase();
    /** @param {Tokens[]} row */
    const rank = (row) => (ranks.includes(text(row)) ? ranks.indexOf(text(row)) : ranks.length);
    return {
      name,
      kind: `column-${name.toLowerCase().replaceAll(' ', '-')}`,
      key: ranks.length > 0 ? rank : text,
      cell: (row) => (name === 'Severity' ? chip(text(row), SEVERITY_TONES[text(row)]) : phrase(row[i])),
    };
  });
  return sortableTable('Candidates', shown, rows);
}
