// @ts-check
// Who worked when: a lane for each worker in each role, with a bar for each dispatch.

/**
 * @typedef {object} Shift
 * @property {string} who
 * @property {string} role
 * @property {string[]} stages
 * @property {number} start In milliseconds, like `end`.
 * @property {number} end
 * @property {boolean} failed
 * @property {string} summary
 */

const BY_HAND = 'by hand';
const SHORTEST_BREAK_MS = 5 * 60 * 1000;

/** @param {Task} task */
function shiftsOf({ dispatches, handwork }) {
  /** @type {Shift[]} */
  const shifts = dispatches.map((dispatch) => {
    const { worker, role, stages, at, duration_ms, outcome } = dispatch;
    const end = Date.parse(at);
    const summary = describeDispatch(dispatch);
    return { who: worker, role, stages, start: end - duration_ms, end, failed: outcome !== 'answered', summary };
  });
  for (const { stage, by, from, to } of handwork) {
    const [start, end] = [Date.parse(from), Date.parse(to)];
    const summary = `${by} · ${end > start ? formatDuration(end - start) : 'under a second'}`;
    shifts.push({ who: by, role: BY_HAND, stages: [stage], start, end, failed: false, summary });
  }
  return shifts.filter(({ start, end }) => start <= end).sort((a, b) => a.start - b.start);
}

/**
 * Time as a percentage of the width. A long time in which nobody worked is cut to a narrow break.
 * @param {Shift[]} shifts In order of start.
 */
function timeScale(shifts) {
  const spells = [{ start: shifts[0].start, end: shifts[0].end, offset: 0 }];
  for (const { start, end } of shifts) {
    const last = spells[spells.length - 1];
    if (start - last.end < SHORTEST_BREAK_MS) last.end = Math.max(last.end, end);
    else spells.push({ start, end, offset: 0 });
  }
  const busy = Math.max(sumOf(spells, ({ start, end }) => end - start), 1000);
  const breakWidth = Math.min(2, 20 / spells.length);
  const perMs = (100 - breakWidth * (spells.length - 1)) / busy;
  spells.slice(1).forEach((spell, i) => {
    spell.offset = spells[i].offset + (spells[i].end - spells[i].start) * perMs + breakWidth;
  });
  return {
    end: spells[spells.length - 1].end,
    breaks: spells.slice(1).map(({ offset, start }, i) =>
      ({ left: offset - breakWidth, width: breakWidth, idle: start - spells[i].end })),
    /** @param {Shift} shift */
    span({ start, end }) {
      const spell = spells.find((candidate) => start <= candidate.end) ?? spells[0];
      return { left: spell.offset + (start - spell.start) * perMs, width: (end - start) * perMs };
    },
  };
}

/**
 * Shifts that ran at once get tracks of their own.
 * @param {Shift[]} shifts In order of start.
 */
function tracksOf(shifts) {
  /** @type {Shift[][]} */
  const tracks = [];
  for (const shift of shifts) {
    // The ledger's times are whole seconds, so shifts that followed each other may seem to overlap.
    const slack = Math.min(1000, (shift.end - shift.start) / 10);
    const free = tracks.find((track) => {
      const { start, end } = track[track.length - 1];
      return start < shift.start && end <= shift.start + slack;
    });
    if (!free?.push(shift)) tracks.push([shift]);
  }
  return tracks;
}

/**
 * @param {HTMLElement} element
 * @param {{ left: number, width: number }} span
 */
function spanning(element, { left, width }) {
  Object.assign(element.style, { left: `${left}%`, width: `${width}%` });
  return element;
}

/**
 * @param {Shift} shift
 * @param {HTMLElement} caption Says what the bar under the pointer or the focus is.
 * @param {(id: string) => void} goTo
 */
function shiftBar({ role, stages, start, failed, summary }, caption, goTo) {
  const subject = stages.length > 3 ? `${stages.length} stages` : stages.join(', ');
  const label = `${role}${subject && ` on ${subject}`} · ${summary} · from ${formatTime(start)}`;
  const attributes = { type: 'button', tabindex: '-1', 'aria-label': label, 'data-role': role };
  const bar = el('button', { ...attributes, class: failed ? 'bar failed' : 'bar' },
    el('span', {}, failed && '✗ ', subject));
  for (const type of ['focus', 'pointerenter']) {
    bar.addEventListener(type, () => caption.replaceChildren(label));
  }
  bar.addEventListener('click', () => goTo(stages[0]));
  return bar;
}

/**
 * @param {Shift[]} shifts In order of start.
 * @param {(id: string) => void} goTo
 */
function timeline(shifts, goTo) {
  const scale = timeScale(shifts);
  const caption = el('p', { class: 'caption' }, 'Point at a bar for its time, tokens and cost.');
  const breaks = () => scale.breaks.map((gap) =>
    spanning(el('span', { class: 'break', title: `idle for ${formatDuration(gap.idle)}` }), gap));

  /** @type {HTMLElement[][]} */
  const rows = [];
  const lanes = [...grouped(shifts, ({ who, role }) => `${role} ${who}`).values()].map((lane) => {
    const tracks = tracksOf(lane).map((track) =>
      track.map((shift) => spanning(shiftBar(shift, caption, goTo), scale.span(shift))));
    rows.push(...tracks);
    return el('div', { class: 'lane' },
      el('div', { class: 'who' }, lane[0].role, ' ', muted(lane[0].who)),
      el('div', { class: 'tracks' }, breaks(), tracks.map((bars) => el('div', { class: 'track' }, bars))));
  });

  const axis = el('div', { class: 'axis' },
    muted(formatTime(shifts[0].start)), muted(formatDuration(scale.end - shifts[0].start)), muted(formatTime(scale.end)));
  const label = 'Dispatches; the arrow keys move between them';
  const picture = el('div', { class: 'timeline card', role: 'group', 'aria-label': label }, lanes, axis, caption);
  useArrowKeys(picture, rows[0][0], () => rows);
  return picture;
}
