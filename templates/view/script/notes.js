// @ts-check
// What reviewers and proofs say about a change, and at which line of which file.

/**
 * @typedef {{ path: string, line: number }} FilePlace The line is 0 for the file as a whole.
 *
 * @typedef {object} Note
 * @property {FilePlace | null} place As its author wrote it.
 * @property {DiffFile} [file] If the change has that file.
 * @property {'old' | 'new'} side Which version of the file the line is of.
 * @property {string} kind
 * @property {'bad' | 'warn' | 'plain'} tone
 * @property {() => Child[]} content
 */

/**
 * The elements at the top of some Markdown.
 * @param {Tokens} tokens
 */
function topElements(tokens) {
  /** @type {Tokens[]} */
  const elements = [];
  let depth = 0;
  for (const token of tokens) {
    if (depth === 0) elements.push([]);
    elements[elements.length - 1].push(token);
    depth += token === null ? -1 : Number(Array.isArray(token));
  }
  return elements;
}

/** @param {Tokens} element */
const tagOf = ([first]) => (Array.isArray(first) ? first[0] : '');

/** @param {Tokens} tokens */
const wordsOf = (tokens) => tokens.map((token) => (typeof token === 'string' ? token : ' ')).join('');

/**
 * The first `path:line` of a text, or else the first of the files that it names.
 * @param {string} text
 * @param {string[]} paths Those that are known, which may have any character. The longest first.
 * @returns {FilePlace | null}
 */
function placeIn(text, paths) {
  /** @type {(path: string, end: number) => boolean} */
  const endsAt = (path, end) =>
    text.endsWith(path, end) && !/[\p{L}\p{N}_./-]/u.test(text[end - path.length - 1] ?? '');
  for (const { index = 0, 1: digits } of text.matchAll(/ ?(?::|#L|,? \(?lines? )(\d{1,9})/g)) {
    const word = text.slice(Math.max(0, index - 500), index).split(/[\s(['"*<]/).pop() ?? '';
    const isPath = /\/|\.\p{L}\w*$/u.test(word) && !word.includes('://');
    const path = paths.find((known) => endsAt(known, index)) ?? (isPath ? word : '');
    if (path) return { path, line: Number(digits) };
  }
  const words = new Set(text.split(/[.:]?(?:[\s,;()'"]+|$)/));
  const path = paths.find((known) => /[./]/.test(known) && words.has(known));
  return path ? { path, line: 0 } : null;
}

/**
 * A review's points: each item of a list, and each other block. A heading or a paragraph that names
 * a place keeps what follows it, until that names a line.
 * @param {Tokens} review
 * @param {string[]} paths
 */
function pointsOf(review, paths) {
  /** @type {{ place: FilePlace | null, text: Tokens }[]} */
  const points = [];
  let goesOn = false;
  for (const block of topElements(review)) {
    const isList = ['ul', 'ol'].includes(tagOf(block));
    for (const piece of isList ? topElements(block.slice(1, -1)) : [block]) {
      const [tag, last] = [tagOf(piece), points[points.length - 1]];
      const place = placeIn(wordsOf(piece), paths);
      if (last && (tag === 'pre' || (goesOn && !place?.line && tag !== 'heading'))) {
        last.text = last.text.concat(isList ? [['ul'], ...piece, null] : piece);
      } else {
        points.push({ place, text: isList ? piece.slice(1, -1) : piece });
        goesOn = !isList && place !== null;
      }
    }
  }
  return points;
}

/**
 * A reviewer may give a path from the root of the machine, or only its end.
 * @param {DiffFile[]} files
 * @param {string} path
 */
function fileNamed(files, path) {
  const isAbsolute = path.startsWith('/');
  const wanted = path.replace(/^(\.|[ab])\//, '');
  const alike = files.filter((file) =>
    (isAbsolute ? path.endsWith(`/${file.path}`) : `/${file.path}`.endsWith(`/${wanted}`)));
  if (isAbsolute) return alike.sort((a, b) => b.path.length - a.path.length)[0];
  return files.find((file) => file.path === path) ?? files.find((file) => file.path === wanted) ??
    (alike.length === 1 ? alike[0] : undefined);
}

/**
 * Gives each point to the last of the judged changes that has its file, for the reviewer read the
 * file as that one left it.
 * @param {Stage} stage
 * @param {Review} review
 * @param {(id: string) => Diff | undefined} diffOf
 */
function addReviewNotes(stage, review, diffOf) {
  const judged = review.judged.flatMap((id) => diffOf(id) ?? []).reverse();
  const home = judged[0] ?? diffOf(stage.id);
  if (!home || 'fault' in review.text) return;
  const paths = judged.flatMap(({ files }) => files.map(({ path }) => path)).sort((a, b) => b.length - a.length);
  const objects = review.counts && !review.passes;
  const isOutdated = stage.reviews.some(({ phase, round }) => phase === review.phase && round > review.round);
  for (const { place, text } of pointsOf(review.text, paths)) {
    // The rest of a review that asks for nothing is in the stage's panel.
    if (!place?.line && !objects) continue;
    const diff = (place && judged.find(({ files }) => fileNamed(files, place.path))) || home;
    const file = place && judged.length > 0 ? fileNamed(diff.files, place.path) : undefined;
    diff.notes.push({
      place,
      file,
      side: file?.new_mode === '' ? 'old' : 'new',
      kind: 'review',
      tone: !objects ? 'plain' : isOutdated ? 'warn' : 'bad',
      content: () => [el('p', { class: 'source' }, reviewLabel(review), isOutdated && chip('earlier round')),
        prose(text)],
    });
  }
}

/**
 * A broken test has its line in the old file, and an unnoticed place in the new one.
 * @param {Proof} proof
 * @param {DiffFile[]} files
 * @returns {Note[]}
 */
function proofNotes({ kept, noticed }, files) {
  /** @type {Note[]} */
  const broken = kept.broken.map((test) => ({
    place: test.file ? { path: test.file, line: test.line } : null,
    file: files.find(({ path, old_path }) => (old_path || path) === test.file),
    side: 'old',
    kind: 'broken test',
    tone: test.accepted === null ? 'bad' : 'warn',
    content: () => [brokenTestEntry(test)],
  }));
  return broken.concat(noticed.unnoticed.map((where) => {
    const colon = where.lastIndexOf(':');
    const place = { path: where.slice(0, colon), line: Number(where.slice(colon + 1)) };
    return {
      place,
      file: files.find(({ path }) => path === place.path),
      side: 'new',
      kind: 'unnoticed',
      tone: 'warn',
      content: () => [el('p', { class: 'source' }, chip('unnoticed', 'warn'), 'No test fails when this place is changed.')],
    };
  }));
}

/** @param {FilePlace} place */
const placeName = ({ path, line }) => (line > 0 ? `${path}:${line}` : path);

/**
 * @param {Note} note
 * @param {string} remark Why it is not at its line.
 */
function noteBox({ tone, content }, remark = '') {
  return el('div', { class: `note ${tone}`, role: 'note', tabindex: '-1' },
    remark && el('p', { class: 'muted' }, revealed(remark)), content());
}
