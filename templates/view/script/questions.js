// @ts-check
// Answer boxes for the open clarifications, and the file for `--clarification-response`.

const ANSWERS_FILE = 'answers.md';

/**
 * An answer keeps to one line, so that no part of it can be taken for the next answer.
 * @param {{ id: string, box: HTMLTextAreaElement }[]} fields
 */
function answerLines(fields) {
  return fields
    .map(({ id, box }) => ({ id, answer: box.value.replace(/\s+/g, ' ').trim() }))
    .filter(({ answer }) => answer)
    .map(({ id, answer }) => `${id}: ${answer}\n`);
}

/** @param {string[]} lines */
function saveAnswers(lines) {
  const href = URL.createObjectURL(new Blob(lines, { type: 'text/markdown' }));
  el('a', { href, download: ANSWERS_FILE }).click();
}

/**
 * @param {Question} question
 * @param {number} index
 */
function questionField({ id, statement, recommended, blocks }, index) {
  const box = el('textarea', { id: `answer-${index}`, 'data-key': id, rows: '2', placeholder: 'Your answer' });
  const accept = el('button', { type: 'button', class: 'link', 'aria-label': `Use this for ${id}` }, 'Use this');
  accept.addEventListener('click', () => {
    box.value = [box.value, plainText(recommended)].filter(Boolean).join(' ');
    box.dispatchEvent(new Event('input', { bubbles: true }));
    box.focus();
  });
  const element = el('div', { class: 'question' },
    el('div', {},
      el('label', { for: box.id }, el('b', {}, id), ' ', phrase(statement), ' ',
        blocks && chip(`blocks ${blocks}`, 'warn')),
      recommended.length > 0 && el('p', { class: 'muted' }, 'Recommended: ', phrase(recommended), ' ', accept)),
    box);
  return { id, box, element };
}

/** @param {Questions} questions */
function questionForm({ items, run }) {
  const fields = items.map(questionField);
  const save = el('button', { type: 'button', class: 'primary' }, 'Export answers');
  const count = el('span', { class: 'muted', role: 'status' });
  const command = code(`${run} --clarification-response ${ANSWERS_FILE}`);
  const form = el('div', { class: 'card' }, fields.map(({ element }) => element),
    el('div', { class: 'export' }, save, count, el('span', { class: 'command' }, muted('then'), command)));

  const update = () => {
    const answered = answerLines(fields).length;
    save.disabled = answered === 0;
    count.textContent = `${answered} of ${fields.length} answered`;
  };
  update();
  form.addEventListener('input', update);
  save.addEventListener('click', () => saveAnswers(answerLines(fields)));
  return form;
}
