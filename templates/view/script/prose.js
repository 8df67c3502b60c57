// @ts-check
// Markdown, which comes already parsed.

/** @type {(keyof HTMLElementTagNameMap)[]} */
const PROSE_TAGS = ['blockquote', 'code', 'em', 'hr', 'li', 'ol', 'p', 'pre', 'strong', 'table',
  'tbody', 'td', 'th', 'thead', 'tr', 'ul'];

/** A browser gives up on elements that nest without end. */
const DEEPEST_NESTING = 40;

/** @param {[string, number?]} mark */
function proseElement([name, number = 1]) {
  if (name === 'heading') {
    const level = String(Math.min(number + 2, 6));
    return el('div', { class: `heading level-${number}`, role: 'heading', 'aria-level': level });
  }
  const tag = PROSE_TAGS.find((known) => known === name) ?? 'span';
  return el(tag, tag === 'ol' ? { start: String(number) } : {});
}

/**
 * @param {HTMLElement} root
 * @param {Tokens} tokens
 */
function fillWithProse(root, tokens) {
  const open = [root];
  for (const token of tokens) {
    const parent = open[open.length - 1];
    if (token === null) {
      open.pop();
    } else if (typeof token === 'string') {
      parent.append(token);
    } else {
      open.push(open.length < DEEPEST_NESTING ? parent.appendChild(proseElement(token)) : parent);
    }
  }
  return root;
}

/** @param {Tokens} tokens */
const prose = (tokens) => fillWithProse(el('div', { class: 'prose' }), tokens);

/** @param {Tokens} tokens */
const phrase = (tokens) => fillWithProse(el('span', {}), tokens);

/** @param {Tokens} tokens */
const plainText = (tokens) => tokens.filter((token) => typeof token === 'string').join('');
