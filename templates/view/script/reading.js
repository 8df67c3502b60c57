// @ts-check
// What a reload keeps: the reader's place, and what they have opened, selected, sorted and typed.
// An element is known again by the `data-key` of itself and of those around it.

/**
 * @typedef {object} Reading
 * @property {Record<string, boolean>} opened Only what the reader opened, closed or is reading.
 * @property {Record<string, string>} typed
 * @property {string} [stage] If the reader has selected one.
 * @property {{ key: string, row: string, top: number }} [place]
 * @property {Record<string, [number, number]>} [scrolled] The parts that scroll by themselves.
 * @property {Record<string, [number, string]>} [sorted] A table's column and direction.
 * @property {string} [focus]
 */

const READING_KEY = `okstra ${location.pathname}`;

/** @returns {Reading} */
function storedReading() {
  try {
    return { opened: {}, typed: {}, ...JSON.parse(sessionStorage.getItem(READING_KEY) ?? '{}') };
  } catch {
    // A browser may refuse storage to a local file.
    return { opened: {}, typed: {} };
  }
}

const reading = storedReading();

/**
 * @param {Element | null} element
 * @returns {string}
 */
function keyOf(element) {
  const keyed = element?.closest('[data-key]');
  return keyed ? `${keyOf(keyed.parentElement)}\n${keyed.getAttribute('data-key')}` : '';
}

/** @param {string | undefined} key */
const elementWithKey = (key) => [...document.querySelectorAll('[data-key]')].find((one) => keyOf(one) === key);

/**
 * Opens or closes for the reader, and has the content there at once.
 * @param {HTMLDetailsElement} details
 * @param {boolean} open
 */
function setOpen(details, open) {
  reading.opened[keyOf(details)] = open;
  details.open = open;
  details.dispatchEvent(new Event('toggle'));
}

/** @param {Element} root */
function recallOpened(root) {
  for (const details of root.querySelectorAll('details')) {
    const open = reading.opened[keyOf(details)];
    if (open !== undefined && open !== details.open) setOpen(details, open);
  }
}

/**
 * Blocks of lines get their true height only once they are in sight, which moves what follows.
 * @param {() => void} scroll
 */
function scrollUntilSettled(scroll, frames = 4) {
  scroll();
  if (frames > 0) requestAnimationFrame(() => scrollUntilSettled(scroll, frames - 1));
}

/** @param {HTMLElement} element */
function bringIntoSight(element) {
  element.focus({ preventScroll: true });
  scrollUntilSettled(() => element.scrollIntoView({ block: 'center' }));
}

/** The line or the part that is near the top of the window, below any heading that sticks there. */
function readersPlace() {
  if (scrollY === 0) return undefined;
  const near = [90, 120, 150].map((y) => document.elementFromPoint(innerWidth / 3, y));
  const part = near.map((one) => one?.closest('[data-key]:not(.panel, .panel *)')).find(Boolean) ?? document.body;
  const rows = [...(near.map((one) => one?.closest('.rows')).find((one) => one && part.contains(one))?.children ?? [])];
  const row = rows.find((one) => one.matches('.row:not(.hunk)') && one.getBoundingClientRect().bottom > 60);
  const side = row?.getAttribute('data-new') ? 'data-new' : 'data-old';
  return { key: keyOf(part), row: row ? `[${side}="${row.getAttribute(side)}"]` : '', top: (row ?? part).getBoundingClientRect().top };
}

/** @param {NonNullable<Reading['place']>} place */
function returnTo({ key, row, top }) {
  const part = elementWithKey(key);
  const mark = row ? part?.querySelector(row) : part;
  if (mark) scrollUntilSettled(() => scrollBy(0, mark.getBoundingClientRect().top - top));
  else if (part) part.scrollIntoView();
  else if (key) returnTo({ key: key.slice(0, key.lastIndexOf('\n')), row: '', top: 0 });
}

const scrollingParts = () => [...document.querySelectorAll('.panel, .scroller')];

/** @param {Element} part */
const nameOfPart = (part) => `${keyOf(part)} ${part.getAttribute('aria-label')}`;

function storeReading() {
  reading.place = readersPlace();
  // What is being read stays open, even if it grows too long to be open at first.
  for (const details of document.querySelectorAll('details[open]')) {
    if (`${reading.place?.key}\n`.startsWith(`${keyOf(details)}\n`)) reading.opened[keyOf(details)] = true;
  }
  reading.focus = document.activeElement?.matches('summary') ? keyOf(document.activeElement) : undefined;
  reading.scrolled = Object.fromEntries(scrollingParts().map((part) => [nameOfPart(part), [part.scrollLeft, part.scrollTop]]));
  reading.sorted = Object.fromEntries([...document.querySelectorAll('th')].flatMap((heading) =>
    (heading.ariaSort ? [[keyOf(heading), [heading.cellIndex, heading.ariaSort]]] : [])));
  for (const box of document.querySelectorAll('textarea')) reading.typed[keyOf(box)] = box.value;
  try {
    sessionStorage.setItem(READING_KEY, JSON.stringify(reading));
  } catch {
    history.scrollRestoration = 'auto';
  }
}

/** For a page that has just been built. */
function resumeReading() {
  history.scrollRestoration = 'manual';
  document.addEventListener('click', ({ target }) => {
    const details = target instanceof Element && target.closest('summary')?.parentElement;
    if (details instanceof HTMLDetailsElement) reading.opened[keyOf(details)] = !details.open;
  });
  // `pagehide` may come only after the next page has started, and phones may send nothing else.
  for (const type of ['beforeunload', 'pagehide']) addEventListener(type, storeReading);

  recallOpened(document.body);
  for (const box of document.querySelectorAll('textarea')) {
    box.value = reading.typed[keyOf(box)] ?? '';
    box.dispatchEvent(new Event('input', { bubbles: true }));
  }
  for (const [key, [column, direction]] of Object.entries(reading.sorted ?? {})) {
    const button = elementWithKey(key)?.querySelectorAll('th')[column]?.querySelector('button');
    button?.click();
    if (direction === 'descending') button?.click();
  }
  elementWithKey(reading.focus)?.querySelector('summary')?.focus({ preventScroll: true });
  scrollUntilSettled(() => {
    for (const part of scrollingParts()) {
      const scrolled = reading.scrolled?.[nameOfPart(part)];
      if (scrolled) part.scrollTo(...scrolled);
    }
  }, 1);
  if (reading.place) returnTo(reading.place);
}
