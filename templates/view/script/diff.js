// @ts-check
// One file of a diff, with its notes at their lines.

/**
 * @typedef {object} Row
 * @property {string} sign As in a patch: '+', '-', ' ', '@' for a hunk's head, or '\\'.
 * @property {string} text
 * @property {number} old Its number in the old file, or 0.
 * @property {number} new
 * @property {string} [twin] The line that it replaces, or that replaces it.
 */

const ROWS_IN_A_BLOCK = 100;
const ROW_HEIGHT = 19;
const LONGEST_LINE = 1000;

/** @type {Record<string, string>} */
const ROW_CLASSES = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };

/** @type {Record<string, string>} */
const MODE_NAMES = { 100644: 'plain file', 100755: 'executable', 120000: 'symbolic link', 160000: 'submodule' };

/** @param {string} hunks */
function rowsOf(hunks) {
  let [before, after] = [0, 0];
  return hunks.split('\n').slice(0, -1).map((line) => {
    const sign = line[0] ?? ' ';
    if (sign === '@') [before, after] = (line.match(/-(\d+).*?\+(\d+)/) ?? []).slice(1).map(Number);
    return /** @type {Row} */ ({
      sign,
      text: sign === '@' ? line : line.slice(1),
      old: sign === ' ' || sign === '-' ? before++ : 0,
      new: sign === ' ' || sign === '+' ? after++ : 0,
    });
  });
}

/**
 * Where some lines are replaced by as many, each is taken for an edit of the one in its position.
 * @param {Row[]} rows
 */
function pairTwins(rows) {
  for (const { index = 0, 1: removed, 2: added } of rows.map(({ sign }) => sign).join('').matchAll(/(-+)(\+*)/g)) {
    for (let at = index; removed.length === added.length && at < index + removed.length; at++) {
      const [one, other] = [rows[at], rows[at + removed.length]];
      [one.twin, other.twin] = [other.text, one.text];
    }
  }
}

/**
 * The text, with the words in which it differs from its twin marked, unless that is most of it.
 * @param {string} text
 * @param {string} twin
 */
function withEditMarked(text, twin) {
  const [own, other] = [text, twin].map((line) => line.match(/[\p{L}\p{N}_]+|[^]\p{M}*/gu) ?? []);
  const shortest = Math.min(own.length, other.length);
  let [same, sameAtEnd] = [0, 0];
  while (same < shortest && own[same] === other[same]) same++;
  while (same + sameAtEnd < shortest && own.at(-1 - sameAtEnd) === other.at(-1 - sameAtEnd)) sameAtEnd++;
  const end = own.length - sameAtEnd;
  const [head, edit, tail] = [own.slice(0, same), own.slice(same, end), own.slice(end)].map((part) => part.join(''));
  if (!edit || edit.length > 0.7 * text.trim().length) return revealed(text);
  return [...revealed(head), el('mark', {}, revealed(edit)), ...revealed(tail)];
}

/** @param {string} text */
function longLine(text) {
  const start = text.slice(0, LONGEST_LINE).replace(/[\ud800-\udbff]$/, '');
  const more = el('button', { type: 'button', class: 'link' }, `show ${formatCount(text.length - start.length)} more characters`);
  more.addEventListener('click', () => more.replaceWith(el('span', {}, revealed(text.slice(start.length)))));
  return [...revealed(start), more];
}

/**
 * The numbers and the sign are drawn by the style sheet, so that only the code is copied.
 * @param {Row} row
 */
function rowElement({ sign, text, old, new: now, twin }) {
  const isLong = text.length > LONGEST_LINE;
  const content = isLong ? longLine(text) : twin === undefined ? revealed(text) : withEditMarked(text, twin);
  const attributes = { class: `row ${ROW_CLASSES[sign] ?? ''}`, 'data-old': String(old || ''), 'data-new': String(now || '') };
  return el('div', attributes, el(sign === '+' ? 'ins' : sign === '-' ? 'del' : 'span', {}, content));
}

/**
 * The browser lays out only the blocks that are in sight, and still searches all.
 * @param {Row[]} rows
 * @param {(row: Row) => HTMLElement[]} notesAt
 */
function rowBlocks(rows, notesAt) {
  return Array.from({ length: Math.ceil(rows.length / ROWS_IN_A_BLOCK) }, (_, at) => {
    const part = rows.slice(at * ROWS_IN_A_BLOCK, (at + 1) * ROWS_IN_A_BLOCK);
    const block = el('div', { class: 'rows' }, part.flatMap((row) => [rowElement(row), ...notesAt(row)]));
    block.style.containIntrinsicHeight = `auto ${part.length * ROW_HEIGHT}px`;
    return block;
  });
}

/** @param {DiffFile} file */
function reasonForNoLines({ hunks, binary, old_path, old_mode, new_mode }) {
  if (hunks === null) return 'These lines are too many for the page. The command git okstra diff shows them.';
  if (binary) return 'A binary file is not shown.';
  if (hunks) return '';
  return old_path || (old_mode && new_mode) ? 'Its content is the same.' : 'The file is empty.';
}

/**
 * @param {DiffFile} file
 * @param {Note[]} notes
 * @param {Map<Note, HTMLElement>} boxes Gets the element of each note.
 */
function fileBody(file, notes, boxes) {
  const rows = rowsOf(unescaped(file.hunks ?? ''));
  const lines = rows.filter((row) => row.old || row.new);
  const isCrlf = lines.length > 0 && lines.every(({ text }) => text.endsWith('\r'));
  for (const row of isCrlf ? lines : []) row.text = row.text.slice(0, -1);
  pairTwins(rows);

  const byRow = grouped(notes, ({ side, place }) => lines.find((row) => place?.line && row[side] === place.line));
  /** @param {Row | undefined} row */
  const notesAt = (row) => (byRow.get(row) ?? []).map((note) => {
    const box = noteBox(note, !row && note.place?.line ? `At line ${note.place.line}, which the diff does not show:` : '');
    boxes.set(note, box);
    return box;
  });
  const remark = isCrlf ? 'These lines end with CR LF.' : reasonForNoLines(file);
  const body = el('div', { class: 'lines' },
    remark && el('p', { class: 'remark' }, remark), notesAt(undefined), rowBlocks(rows, notesAt));
  const highest = lines.reduce((most, row) => Math.max(most, row.old, row.new), 99);
  body.style.setProperty('--digits', String(String(highest).length));
  return body;
}

/** @param {{ added: number, removed: number }[]} files */
function lineCounts(files) {
  const [added, removed] = [sumOf(files, (file) => file.added), sumOf(files, (file) => file.removed)];
  return el('span', { class: 'counts' },
    added > 0 && el('span', { class: 'good' }, `+${formatCount(added)}`), ' ',
    removed > 0 && el('span', { class: 'bad' }, `−${formatCount(removed)}`));
}

/** @param {DiffFile} file */
function fileHeading(file) {
  const { path, old_path, old_mode, new_mode, binary } = file;
  const modes = [...new Set([old_mode, new_mode].filter(Boolean))].map((mode) => MODE_NAMES[mode] ?? mode);
  return [
    el('code', {}, old_path && [el('bdi', { class: 'muted' }, revealed(old_path)), ' → '], el('bdi', {}, revealed(path))),
    !old_mode && chip('new', 'good'),
    !new_mode && chip('deleted', 'bad'),
    old_path && chip('renamed'),
    binary && chip('binary'),
    String(modes) !== MODE_NAMES[100644] && chip(modes.join(' → ')),
    lineCounts([file]),
  ];
}
