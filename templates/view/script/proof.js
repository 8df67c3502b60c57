// @ts-check
// What a change's tests prove.

/** @type {Record<Proof['verdict'], 'good' | 'warn' | 'bad'>} */
const PROOF_TONES = { proven: 'good', 'no-code': 'good', unproven: 'warn', weakened: 'bad', failing: 'bad' };

/** @param {BrokenTest} test */
function brokenTestEntry({ name, file, line, fault, fate, before, after, accepted }) {
  const lines = [...before.map((text) => `- ${text}`), ...after.map((text) => `+ ${text}`)];
  return el('div', { class: 'entry' },
    el('p', {}, accepted === null ? chip('broken', 'bad') : chip('accepted', 'warn'), ' ', code(name), ' ',
      muted(line > 0 ? `${file}:${line}` : file)),
    el('p', {}, `This old test ${fault ?? 'fails on the new code'}${fate ? `, and the change ${fate}` : ''}.`),
    accepted !== null && el('p', {}, muted('Accepted because: '), accepted),
    lines.length > 0 && el('pre', {}, lines.join('\n')));
}

/** @param {Proof} proof */
function proofAnswers({ green, kept, red, noticed }) {
  return Object.entries({ green, kept, red, noticed }).map(([question, { answer, detail }]) =>
    el('p', {}, el('b', {}, question), ` ${answer} `, muted(detail)));
}

/** @param {Proof} proof */
const proofWarnings = ({ warnings }) => warnings.map((warning) => el('p', {}, chip('warning', 'warn'), ' ', warning));

/** @param {Proof} proof */
function proofDetails(proof) {
  const { verdict, kept, noticed } = proof;
  return el('div', { class: 'proof' },
    chip(verdict, PROOF_TONES[verdict]),
    proofAnswers(proof),
    kept.broken.map(brokenTestEntry),
    noticed.unnoticed.length > 0 &&
      disclosure(['Places that no test notices'], () => el('pre', {}, noticed.unnoticed.join('\n'))),
    proofWarnings(proof));
}
