// @ts-check
// All about one stage, beside the graph.

/** @param {Fault} problem */
const faultNote = ({ fault }) => el('p', { class: 'fault' }, fault);

/** @param {string[]} texts */
const codeList = (texts) => el('ul', { class: 'inline' }, texts.map((text) => el('li', {}, code(text))));

/**
 * A labelled part of the panel; nothing if it has no content.
 * @param {string} label
 * @param {(Child | Child[])[]} content
 */
function fact(label, ...content) {
  const body = el('dd', {}, ...content);
  return body.textContent ? [el('dt', {}, label), body] : [];
}

/** @param {Stage} stage */
function filesFacts({ scope, carry }) {
  const changed = carry && 'files' in carry ? carry.files : [];
  const isAsPlanned = String([...changed].sort()) === String([...(scope ?? [])].sort());
  return [
    ...fact('Files', codeList(changed)),
    ...fact('May change', scope ? !isAsPlanned && codeList(scope) : 'any file'),
  ];
}

/** @param {CommandRun} run */
function commandLine({ command, exit_code, duration_ms }) {
  const outcome = exit_code === 0 ? '✓' : `✗ exit ${exit_code}`;
  return el('div', { class: 'run' },
    el('span', { class: exit_code === 0 ? 'passed' : 'failed' }, outcome),
    code(command), muted(formatDuration(duration_ms)));
}

/** @param {Stage} stage */
function receiptFacts({ receipts, carry, commands }) {
  /** @type {(tree: string, runs: CommandRun[], remark: string) => Node} */
  const entry = (tree, runs, remark) =>
    el('div', { class: 'entry' }, runs.map(commandLine), muted(`tree ${shortId(tree)} · ${remark}`));
  const last = carry && 'tree' in carry && carry.validation.length > 0 ? carry : null;
  const others = receipts.filter(({ tree }) => tree !== last?.tree);
  if (!last && others.length === 0) return fact('Tests', codeList(commands));
  return fact('Receipts',
    last && entry(last.tree, last.validation, 'as it was done'),
    others.sort((a, b) => compareKeys(b.at, a.at))
      .map(({ tree, validation, at }) => entry(tree, validation, formatTime(at))));
}

/** @param {Stage['carry']} carry */
function carryFacts(carry) {
  if (!carry || 'fault' in carry) return fact('Carry', carry && faultNote(carry));
  const { commits, empty_reason, identifiers, notes, carry_in } = carry;
  return [
    ...fact('Commits', codeList(commits.map(shortId)), empty_reason && `none: ${empty_reason}`),
    ...fact('Carry', codeList(identifiers), notes.map((note) => el('p', {}, note)),
      carry_in.length > 0 && el('p', {}, muted(`received the carry of ${carry_in.join(', ')}`))),
  ];
}

/** @param {Review} review */
function reviewLabel({ phase, round, verdict, passes, counts, reviewer, model }) {
  return [
    el('span', {}, `${PHASE_NAMES[phase]} ${round}`),
    counts ? chip(verdict, passes ? 'good' : 'bad') : chip(`${verdict}, ignored`),
    muted([reviewer, model].filter(Boolean).join(' · ')),
  ];
}

/** @param {Review} review */
function reviewEntry(review) {
  const { text, passes, phase, round } = review;
  return disclosure(reviewLabel(review), () => ('fault' in text ? faultNote(text) : prose(text)), !passes, phase + round);
}

/**
 * @param {Attempt} attempt
 * @param {number} index
 */
function attemptEntries({ result, detail, concerns }, index) {
  const setback = result !== 'claimed-done' &&
    disclosure([chip(result, 'warn')], () => el('pre', {}, detail || 'It gave no reason.'), false, `attempt ${index}`);
  return [setback, ...concerns.map((concern) => el('p', {}, chip('concern', 'warn'), ' ', concern))];
}

/** @param {Dispatch} dispatch */
function dispatchEntry(dispatch) {
  const shared = dispatch.stages.length > 1 ? ` · for ${dispatch.stages.length} stages` : '';
  return el('div', { class: 'entry' }, el('p', {}, dispatch.role), muted(describeDispatch(dispatch) + shared));
}

/** @param {Dispatch[]} dispatches */
function workerFacts(dispatches) {
  const summary = `${dispatches.length} ${dispatches.length === 1 ? 'dispatch' : 'dispatches'}`;
  return fact('Workers',
    dispatches.length > 0 && disclosure([summary], () => el('div', {}, dispatches.map(dispatchEntry)), false, 'workers'));
}

/**
 * @param {Stage} stage
 * @param {Dispatch[]} dispatches
 * @param {(id: string) => void} goTo
 * @param {Child} diffLink
 */
function stageDetails(stage, dispatches, goTo, diffLink) {
  /** @param {string} id */
  const stageLink = (id) => {
    const link = el('button', { type: 'button', class: 'link' }, id);
    link.addEventListener('click', () => goTo(id));
    return link;
  };
  return [
    el('header', { class: stage.state }, stateSign(stage.state),
      el('h3', {}, el('b', {}, stage.id), ' ', stage.title)),
    el('dl', {},
      fact('State', stage.state, stage.remark && muted(` · ${stage.remark}`)),
      fact('At work', stage.worker && [`${stage.worker.role} ${stage.worker.name}`,
        muted(` · for ${formatDuration(Math.max(1, stage.worker.elapsed_seconds) * 1000)}`)]),
      fact('Fixes', stage.fixes && stageLink(stage.fixes), stage.reason),
      fact('Fixes', stage.covers.length > 0 && ['the whole task: ', ...stage.covers.map(stageLink)]),
      fact('After', stage.depends_on.filter((id) => id !== stage.fixes).map(stageLink)),
      fact('Branch', stage.state !== 'dropped' && code(stage.branch)),
      fact('Diff', diffLink),
      filesFacts(stage),
      receiptFacts(stage),
      fact('Proof', stage.carry && 'proof' in stage.carry && stage.carry.proof && proofDetails(stage.carry.proof)),
      carryFacts(stage.carry),
      fact('Reviews', stage.reviews.map(reviewEntry)),
      fact('Attempts', stage.attempts.flatMap(attemptEntries)),
      workerFacts(dispatches.filter(({ stages }) => stages.includes(stage.id))),
      fact('Plan', stage.text.length > 0 && disclosure([stage.covers.length > 0 ? 'What was asked for' : 'The text of the stage'],
        () => prose(stage.text)))),
  ];
}

/**
 * The graph and its panel, which opens on the stage that most needs a look.
 * @param {Task} task
 * @param {(id: string) => Child} diffLink
 */
function stageBoard({ stages, dispatches }, diffLink) {
  const panel = el('div', { class: 'panel', role: 'region', tabindex: '0', 'aria-label': 'The selected stage' });
  /** @param {string} id */
  const goTo = (id) => graph.node(id)?.focus();
  /** @type {StageGraph} */
  const graph = new StageGraph(stages, (stage) => {
    panel.replaceChildren(...stageDetails(stage, dispatches, goTo, diffLink(stage.id)));
    panel.dataset.key = `stage ${stage.id}`;
    if (panel.isConnected) {
      reading.stage = stage.id;
      recallOpened(panel);
    }
    panel.scrollTop = 0;
  });
  panel.addEventListener('click', () => (reading.stage = graph.selected.id));
  graph.select(
    stages.find(({ id }) => id === reading.stage) ??
    stages.find(({ standing }) => standing?.B === 'failed' || standing?.C === 'failed') ??
    stages.find(({ state }) => state === 'started') ??
    stages.find(({ state }) => state === 'ready') ??
    stages[0]);
  const picture = el('div', { class: 'picture' }, graphTools(graph), graph.element);
  return { element: el('div', { class: 'board card' }, picture, panel), goTo };
}
