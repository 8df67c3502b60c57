// @ts-check
// Names and lines of files, in which nothing is hidden and no character moves another.

/** A byte that is not UTF-8 is kept as a lone surrogate, which no text has: this plus the byte. */
const STRAY_BYTES = 0xdc00;
const UNSEEN_CHARACTER = /((?!\t)[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}](?<!\ufe0f))/u;

/** @param {string} escapes Bytes in octal, as in `\033\351`. */
function charactersOf(escapes) {
  const bytes = escapes.split('\\').slice(1).map((digits) => String.fromCharCode(parseInt(digits, 8)));
  // Only controls are escaped though they are UTF-8: those of Latin-1, and those of direction.
  return bytes.join('').replace(/\xc2[\x80-\x9f]|\xe2[\x80\x81][\x80-\xbf]|[\x80-\xff]/g, (found) =>
    (found.length === 1
      ? String.fromCharCode(STRAY_BYTES + found.charCodeAt(0))
      : new TextDecoder().decode(Uint8Array.from(found, (byte) => byte.charCodeAt(0)))));
}

/** @param {Escaped} escaped */
function unescaped(escaped) {
  /** @type {Record<string, string>} */
  const short = { '\\\\': '\\', '\\n': '\n', '\\t': '\t' };
  return escaped.replace(/\\[\\nt]|(?:\\[0-7]{3})+/g, (found) => short[found] ?? charactersOf(found));
}

/** @param {string} character */
function unseenMark(character) {
  const point = character.codePointAt(0) ?? 0;
  const isByte = point >= STRAY_BYTES && point <= STRAY_BYTES + 0xff;
  const digits = (isByte ? point - STRAY_BYTES : point).toString(16).toUpperCase();
  const name = { '\r': 'CR', '\n': 'LF', '\x1b': 'ESC' }[character] ?? `U+${digits.padStart(4, '0')}`;
  const title = isByte ? 'A byte that is not UTF-8' : 'A character that does not show';
  return el('span', { class: 'unseen', title }, isByte ? `0x${digits}` : name);
}

/**
 * The text, with a mark in the place of each character that would not show.
 * @param {string} text
 */
const revealed = (text) => text.split(UNSEEN_CHARACTER).map((piece, at) => (at % 2 ? unseenMark(piece) : piece));
