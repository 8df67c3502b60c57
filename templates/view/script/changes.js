// @ts-check
// Each stage's diff, with its proof and its review comments.

/**
 * A change with its files' names unescaped, and all that is said about it.
 * @typedef {Change & { notes: Note[] }} Diff
 */

/** So many lines are built as the page loads. The other files wait until they are opened. */
const LINES_OPEN_AT_FIRST = 3000;
const LONGEST_FILE_OPEN_AT_FIRST = 1000;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/**
 * By the id of each stage whose work they show, and the result's by ''.
 * @param {Task} task
 */
function diffsOf({ changes, stages }) {
  /** @type {Map<string, Diff>} */
  const diffs = new Map(changes.map((change) => {
    const files = change.files.map((file) => ({ ...file, path: unescaped(file.path), old_path: unescaped(file.old_path) }));
    return [change.stage, { ...change, files, notes: change.proof ? proofNotes(change.proof, files) : [] }];
  }));
  for (const { id, folded_into } of stages) {
    const lead = diffs.get(folded_into);
    if (folded_into && lead) diffs.set(id, lead);
  }
  for (const stage of stages) {
    for (const review of stage.reviews) addReviewNotes(stage, review, (id) => diffs.get(id));
  }
  return diffs;
}

/** @param {Note[]} notes */
function noteCount(notes) {
  const tone = /** @type {const} */ (['bad', 'warn']).find((grave) => notes.some((note) => note.tone === grave));
  return notes.length > 0 && chip(counted(notes.length, 'note'), tone);
}

/**
 * The notes that belong to no file of the diff.
 * @param {Note[]} notes
 */
function otherNotes(notes) {
  const boxes = () => el('div', { class: 'lines' },
    notes.map((note) => noteBox(note, note.place ? `At ${placeName(note.place)}, which the diff does not show:` : '')));
  return notes.length > 0 &&
    withAttributes(disclosure(['Not at a line of this diff', noteCount(notes)], boxes, true, 'others'), { class: 'file' });
}

/**
 * A file, and a button for each of its notes that leads there.
 * @param {DiffFile} file
 * @param {Note[]} notes
 * @param {boolean} isOpen
 */
function fileEntry(file, notes, isOpen) {
  /** @type {Map<Note, HTMLElement>} */
  const boxes = new Map();
  const element = disclosure([...fileHeading(file), noteCount(notes)], () => fileBody(file, notes, boxes), isOpen, `file ${file.path}`);
  element.className = 'file';
  const links = notes.map((note) => ({ note, line: note.place?.line ?? 0 })).sort((a, b) => a.line - b.line).map(({ note, line }) => {
    const link = el('button', { type: 'button', class: `jump ${note.tone}` },
      el('b', {}, note.kind), ' ', el('code', {}, revealed(placeName({ path: file.path, line }))));
    link.addEventListener('click', () => {
      setOpen(element, true);
      bringIntoSight(/** @type {HTMLElement} */ (boxes.get(note)));
    });
    return link;
  });
  return { element, links };
}

/** @param {Proof} proof */
function proofSummary(proof) {
  const answers = disclosure(['Proof', chip(proof.verdict, PROOF_TONES[proof.verdict])],
    () => el('div', { class: 'proof' }, proofAnswers(proof), proofWarnings(proof)), PROOF_TONES[proof.verdict] !== 'good', 'proof');
  return withAttributes(answers, { class: 'file' });
}

/**
 * @param {Diff} diff
 * @param {{ lines: number }} room What is left of LINES_OPEN_AT_FIRST.
 */
function changeBody({ files, notes, proof, fault }, room) {
  const byFile = grouped(notes, ({ file }) => file);
  const entries = files.map((file) => {
    const own = byFile.get(file) ?? [];
    // A file that is opened costs about as much as ten more lines.
    const size = file.added + file.removed + 10;
    const isWorthOpening = own.length > 0 || (file.hunks !== '' && file.new_mode !== '');
    const isOpen = isWorthOpening && size <= Math.min(room.lines, LONGEST_FILE_OPEN_AT_FIRST);
    room.lines -= isOpen ? size : 0;
    return fileEntry(file, own, isOpen);
  });
  const links = entries.flatMap((entry) => entry.links);
  return el('div', {},
    files.length === 0 && el('p', { class: 'remark' }, fault ? `There is no diff: ${fault}` : 'No file is changed.'),
    links.length > 0 && el('div', { class: 'jumps', role: 'group', 'aria-label': 'Go to a note' }, links),
    proof && proofSummary(proof),
    otherNotes(byFile.get(undefined) ?? []),
    entries.map(({ element }) => element));
}

/** @param {Diff} diff */
const changeSize = ({ files }) => el('span', {}, counted(files.length, 'file'), ' ', lineCounts(files));

/**
 * @param {Diff} diff
 * @param {Stage | undefined} stage None for the result.
 */
function changeHeading(diff, stage) {
  return [
    el('h3', {}, stage ? [el('b', {}, stage.id), ' ', stage.title] : el('b', {}, 'The whole result')),
    stage && stage.state !== 'done' && el('span', { class: 'chip started' }, 'edits so far'),
    diff.proof && chip(diff.proof.verdict, PROOF_TONES[diff.proof.verdict]),
    noteCount(diff.notes),
    !diff.fault && changeSize(diff),
  ];
}

/**
 * The diffs, and for a stage's id a button that leads to its diff, if it has one.
 * @param {Task} task
 */
function changeList(task) {
  const diffs = diffsOf(task);
  const room = { lines: LINES_OPEN_AT_FIRST };
  const cards = new Map([...new Set(diffs.values())].map((diff) => {
    const stage = task.stages.find(({ id }) => id === diff.stage);
    // The result repeats the stages' lines, so it starts open only for the sake of its notes.
    const isOpen = room.lines > 100 && (stage !== undefined || diff.notes.length > 0);
    const body = () => changeBody(diff, isOpen ? room : { lines: LINES_OPEN_AT_FIRST });
    const card = disclosure(changeHeading(diff, stage), body, isOpen, `change ${diff.stage}`);
    return [diff, withAttributes(card, { class: 'change card' })];
  }));
  /** @param {string} id */
  const linkTo = (id) => {
    const diff = diffs.get(id);
    const card = diff && cards.get(diff);
    if (!diff || !card || diff.fault) return null;
    const link = el('button', { type: 'button', class: 'link' }, changeSize(diff));
    link.addEventListener('click', () => {
      setOpen(card, true);
      card.scrollIntoView();
      card.querySelector('summary')?.focus();
    });
    return link;
  };
  return { element: cards.size > 0 && el('div', { class: 'changes' }, [...cards.values()]), linkTo };
}
