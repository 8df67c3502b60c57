// @ts-check
// Puts the page together. A part with nothing to show is left out.

/** @typedef {{ id: string, title: string, content: Node }} Part */

/** @param {string} verdict */
const verdictChip = (verdict) => verdict && chip(verdict, verdict === 'blocked' ? 'bad' : 'plain');

/** @param {Task} task */
function figures({ totals, dispatches }) {
  /** @type {(label: string, value: string) => Node} */
  const figure = (label, value) => el('div', {}, el('dt', {}, label), el('dd', {}, value));
  return el('dl', { class: 'figures' },
    totals.stages > 0 && figure('Stages done', `${totals.done} / ${totals.stages}`),
    dispatches.length > 0 && [
      figure('Dispatches', formatCount(dispatches.length)),
      figure('Worker time', formatDuration(sumOf(dispatches, (one) => one.duration_ms))),
      totals.tokens > 0 && figure('Tokens', formatCount(totals.tokens)),
      totals.cost_usd !== null && figure('Cost', formatCost(totals.cost_usd)),
    ]);
}

/** @param {Page} page */
function masthead({ name, title, phase, verdict, task, next_step }) {
  const next = task ? task.next && code(task.next) : next_step && phrase(next_step);
  const failures = task?.failures ?? [];
  return el('header', { class: 'masthead' },
    el('div', {},
      el('h1', {}, title || name),
      el('p', { class: 'standing' }, title && code(name), phase && muted(phase), verdictChip(verdict),
        task?.verified && chip('✓ verified', 'good'),
        task?.abandoned && chip('abandoned', 'warn'),
        task?.approval === 'lapsed' && chip('approval lapsed', 'warn')),
      next && el('p', { class: 'command' }, muted('next'), next)),
    task && figures(task),
    failures.length > 0 &&
      disclosure([chip('✗ the last verification failed', 'bad')], () => el('pre', {}, failures.join('\n'))));
}

/** @param {Page} page */
function reportList({ reports, task }) {
  return el('div', { class: 'card reports' }, reports.map(({ name, verdict, text }) =>
    disclosure([code(name), verdictChip(verdict)], () => prose(text), !task)));
}

/** @param {HistoryEntry[]} history */
function historyTable(history) {
  return sortableTable('What happened to the task', [
    { name: 'When', cell: ({ at }) => formatTime(at), key: ({ at }) => at },
    { name: 'Who', cell: ({ by }) => by, key: ({ by }) => by },
    { name: 'What', cell: ({ what }) => what, key: ({ what }) => what },
  ], history);
}

/** @param {Page} page */
function partsOf(page) {
  const { task, questions, candidates, reports } = page;
  const changes = task && changeList(task);
  const board = changes && task.stages.length > 0 ? stageBoard(task, changes.linkTo) : null;
  const shifts = task ? shiftsOf(task) : [];
  /** @type {(id: string, title: string, content: Node | false | null | undefined) => Part[]} */
  const part = (id, title, content) => (content ? [{ id, title, content }] : []);
  return [
    ...part('questions', 'Open questions', questions && questionForm(questions)),
    ...part('candidates', 'Candidates', candidates && candidateTable(candidates)),
    ...part('stages', 'Stages', board?.element),
    ...part('proof', 'Proof', task?.proof && el('div', { class: 'card' }, proofDetails(task.proof))),
    ...part('changes', 'Changes', changes?.element),
    ...part('timeline', 'Timeline', shifts.length > 0 && timeline(shifts, (id) => board?.goTo(id))),
    ...part('history', 'History', task?.history.length ? historyTable(task.history) : null),
    ...part('cost', 'Tokens and cost', task?.dispatches.length ? costTable(task.dispatches) : null),
    ...part('reports', task ? 'Reports' : 'Report', reports.length > 0 && reportList(page)),
  ];
}

/** @param {Page} page */
function showPage(page) {
  const parts = partsOf(page);
  document.body.dataset.key = page.name;
  document.title = `${page.name} · okstra`;
  document.body.append(
    el('nav', { 'aria-label': 'Parts of the page' }, el('b', {}, 'okstra'),
      parts.map(({ id, title }) => el('a', { href: `#${id}` }, title))),
    masthead(page),
    el('main', {}, parts.map(({ id, title, content }) => el('section', { id, 'data-key': id }, el('h2', {}, title), content))),
    el('footer', {}, `As it stood on ${formatTime(page.made)}. Times are local.`));
  if (page.watched) document.body.append(watchBadge(page.made));
  resumeReading();
}

showPage(JSON.parse(document.getElementById('data')?.textContent ?? ''));
