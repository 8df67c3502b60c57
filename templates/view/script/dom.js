// @ts-check
// Elements are built from nodes and text, never from markup, so no data can become markup.

/** @typedef {Node | string | false | null | undefined} Child An empty one is left out. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Child | Child[])[]} children
 */
function el(tag, attributes, ...children) {
  const element = withAttributes(document.createElement(tag), attributes);
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Record<string, string>} attributes
 */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** @param {string} text */
const code = (text) => el('code', {}, text);

/** @param {string} text */
const muted = (text) => el('span', { class: 'muted' }, text);

/**
 * @param {string} text
 * @param {'good' | 'bad' | 'warn' | 'plain'} tone
 */
const chip = (text, tone = 'plain') => el('span', { class: `chip ${tone}` }, text);

/**
 * @param {string} label
 * @param {Child} content
 * @param {string} classes
 */
function scroller(label, content, classes = '') {
  const attributes = { class: `scroller ${classes}`, tabindex: '0', role: 'group' };
  return el('div', { ...attributes, 'aria-label': label }, content);
}

/**
 * Builds its content when it is first opened.
 * @param {Child[]} summary
 * @param {() => Node} content
 * @param {boolean} open
 * @param {string} [key] Tells it from its neighbours after a reload; by default, the summary does.
 */
function disclosure(summary, content, open = false, key = undefined) {
  const heading = el('summary', {}, summary);
  const details = el('details', { 'data-key': key ?? heading.textContent ?? '' }, heading);
  details.open = open;
  if (open) details.append(content());
  details.addEventListener('toggle', () => {
    if (details.open && details.childElementCount === 1) {
      details.append(content());
      recallOpened(details);
    }
  });
  return details;
}
