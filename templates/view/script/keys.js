// @ts-check
// However many buttons a picture has, it is one stop for Tab, and the arrow keys move inside it.

/** @param {HTMLElement} element */
function middleOf(element) {
  const { left, width } = element.getBoundingClientRect();
  return left + width / 2;
}

/**
 * @param {HTMLElement[][]} rows
 * @param {HTMLElement} from
 * @param {string} key
 * @returns {HTMLElement | undefined} Nothing for a key that moves nowhere.
 */
function neighbour(rows, from, key) {
  const all = rows.flat();
  const row = rows.findIndex((buttons) => buttons.includes(from));
  /** @param {HTMLElement} button */
  const distance = (button) => Math.abs(middleOf(button) - middleOf(from));
  /** @param {HTMLElement[] | undefined} buttons */
  const nearest = (buttons) => buttons?.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  switch (key) {
    case 'ArrowLeft': return all[all.indexOf(from) - 1] ?? from;
    case 'ArrowRight': return all[all.indexOf(from) + 1] ?? from;
    case 'ArrowUp': return nearest(rows[row - 1]) ?? from;
    case 'ArrowDown': return nearest(rows[row + 1]) ?? from;
    case 'Home': return all[0];
    case 'End': return all[all.length - 1];
    default: return undefined;
  }
}

/**
 * @param {HTMLElement} picture
 * @param {HTMLElement} first The stop for Tab, until another button has had the focus.
 * @param {() => HTMLElement[][]} rows The buttons as they stand now, which have tabindex -1.
 * @returns {(button: HTMLElement) => void} Makes another button the stop.
 */
function useArrowKeys(picture, first, rows) {
  let stop = first;
  /** @param {HTMLElement} button */
  const moveStop = (button) => {
    stop.tabIndex = -1;
    stop = button;
    stop.tabIndex = 0;
  };
  moveStop(first);
  picture.addEventListener('focusin', ({ target }) => {
    if (target instanceof HTMLButtonElement) moveStop(target);
  });
  picture.addEventListener('keydown', (event) => {
    const isPlain = !event.altKey && !event.ctrlKey && !event.metaKey;
    const next = isPlain && neighbour(rows(), stop, event.key);
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });
  return moveStop;
}
