// @ts-check
// Numbers and times as people read them, and sums over lists.

const NOTHING = '–';

/** @param {number} number */
const formatCount = (number) => (number > 0 ? number.toLocaleString('en') : NOTHING);

/** @param {number | null} dollars */
const formatCost = (dollars) => (dollars === null ? NOTHING : `$${dollars.toFixed(2)}`);

/** @param {string} id */
const shortId = (id) => id.slice(0, 10);

/** @param {number} ms */
function formatDuration(ms) {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (ms < 1000) return `${ms} ms`;
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {string | number} time */
function formatTime(time) {
  return new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} amount
 */
const sumOf = (items, amount) => items.reduce((sum, item) => sum + amount(item), 0);

/**
 * In the order of each key's first item.
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
function grouped(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
