// @ts-check
// What the workers used. Not all report tokens or cost, and what is unknown is not shown as zero.

/**
 * "claude/opus · 2 min 5 s · 12,400 tokens · $0.42"
 * @param {Dispatch} dispatch
 */
function describeDispatch(dispatch) {
  const { worker, model, outcome, cause, duration_ms, cost_usd } = dispatch;
  const tokens = dispatch.input_tokens + dispatch.cached_tokens + dispatch.output_tokens;
  return [
    model ? `${worker}/${model}` : worker,
    outcome !== 'answered' && (cause ? `${outcome}: ${cause}` : outcome),
    formatDuration(duration_ms),
    tokens > 0 && `${formatCount(tokens)} tokens`,
    cost_usd !== null && formatCost(cost_usd),
  ].filter(Boolean).join(' · ');
}

/** @param {Dispatch[]} dispatches */
function costOf(dispatches) {
  const isKnown = dispatches.some(({ cost_usd }) => cost_usd !== null);
  return isKnown ? sumOf(dispatches, ({ cost_usd }) => cost_usd ?? 0) : null;
}

/** @param {Dispatch[]} dispatches */
function costTable(dispatches) {
  /** @type {(name: string, field: 'role' | 'worker' | 'model', total?: string) => Column<Dispatch[]>} */
  const words = (name, field, total = '') => ({
    name,
    key: (group) => group[0][field],
    cell: (group) => (group === dispatches ? total : group[0][field] || NOTHING),
  });
  /** @type {(name: string, of: (one: Dispatch) => number, format?: typeof formatCount) => Column<Dispatch[]>} */
  const sum = (name, of, format = formatCount) =>
    ({ name, kind: 'number', key: (group) => sumOf(group, of), cell: (group) => format(sumOf(group, of)) });

  /** @type {Column<Dispatch[]>[]} */
  const columns = [
    words('Role', 'role', 'Total'),
    words('Worker', 'worker'),
    words('Model', 'model'),
    sum('Dispatches', () => 1),
    sum('Time', (one) => one.duration_ms, formatDuration),
    sum('Input', (one) => one.input_tokens),
    sum('Cached', (one) => one.cached_tokens),
    sum('Output', (one) => one.output_tokens),
    { name: 'Cost', kind: 'number', key: (group) => costOf(group) ?? -1, cell: (group) => formatCost(costOf(group)) },
  ];
  const seats = grouped(dispatches, ({ role, worker, model }) => JSON.stringify([role, worker, model]));
  const unpriced = dispatches.filter(({ cost_usd }) => cost_usd === null).length;
  return el('div', {},
    sortableTable('Tokens and cost', columns, [...seats.values()], dispatches),
    unpriced > 0 && el('p', { class: 'caption' }, `${unpriced} of ${dispatches.length} dispatches reported no cost.`));
}
