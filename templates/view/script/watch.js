// @ts-check
// Under `view --watch` the file is written again and again. A page that may make no request cannot
// ask whether it has changed, so it reloads whenever the reader has been still for a moment.

const RELOAD_AFTER_MS = 3000;

/** A watch writes at least every half minute, so one that left an older page was killed. */
const OLDEST_WATCHED_PAGE_MS = 2 * 60 * 1000;

const isReaderBusy = () =>
  document.hidden || getSelection()?.type === 'Range' || document.activeElement?.matches('input, textarea');

/** @param {string} made */
function watchBadge(made) {
  const isDead = Date.now() - Date.parse(made) > OLDEST_WATCHED_PAGE_MS;
  const time = new Date(made).toLocaleTimeString('en-GB');
  if (isDead) return el('aside', { class: 'watch card warn' }, `The watch stopped on ${formatTime(made)}`);

  const state = el('span', {}, `Live · ${time}`);
  const pause = el('button', { type: 'button', class: 'link' }, 'Pause');
  const badge = el('aside', { class: 'watch card good' }, state, pause);
  let isPaused = false;
  pause.addEventListener('click', () => {
    isPaused = !isPaused;
    state.textContent = `${isPaused ? 'Paused' : 'Live'} · ${time}`;
    pause.textContent = isPaused ? 'Resume' : 'Pause';
    badge.className = `watch card ${isPaused ? 'plain' : 'good'}`;
  });

  let timer = 0;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (isPaused || isReaderBusy() ? wait() : location.reload()), RELOAD_AFTER_MS);
  };
  for (const type of ['scroll', 'pointerdown', 'pointermove', 'keydown']) {
    addEventListener(type, wait, { capture: true, passive: true });
  }
  wait();
  return badge;
}
