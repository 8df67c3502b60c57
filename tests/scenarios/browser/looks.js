// @ts-check
// Ways to look at a page, which the checks share.

const assert = require('node:assert/strict');

/** @typedef {import('playwright-core').Page} Tab */

/** @type {(page: Tab, selector: string) => Promise<string>} */
const textOf = async (page, selector) => (await page.locator(selector).allTextContents()).join('|');

/** @param {Tab} page */
const selectedStage = (page) => page.locator('[aria-current]').getAttribute('data-stage');

/** @type {(text: string, parts: string[]) => void} */
const assertHas = (text, parts) =>
  parts.forEach((part) => assert.ok(text.includes(part), `no '${part}' in: ${text}`));

/** @type {(page: Tab, selector: string) => Promise<void>} */
async function tabTo(page, selector) {
  for (let presses = 0; presses < 30; presses++) {
    await page.keyboard.press('Tab');
    if (await page.evaluate((wanted) => document.activeElement?.matches(wanted), selector)) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}

/** @param {Tab} page */
const nextPaint = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** @param {Tab} page */
async function openEverything(page) {
  await page.locator('details').evaluateAll((all) => all.forEach((one) => one.setAttribute('open', '')));
  await nextPaint(page);
}

/** @type {(page: Tab, text: string) => Promise<void>} */
async function assertOnlyText(page, text) {
  await openEverything(page);
  assert.equal(await page.locator('img, iframe, [onerror], main script, a:not(nav a)').count(), 0);
  assertHas(await textOf(page, 'main'), [text]);
}

/** @type {(page: Tab, width: number) => Promise<void>} */
async function assertFits(page, width) {
  await page.setViewportSize({ width, height: 800 });
  await nextPaint(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
}

/**
 * The brightness of the page, and the least contrast of any of its text with what is behind it.
 * @param {Tab} page
 */
const lighting = (page) => page.evaluate(() => {
  /** @param {string} colour As "rgb(0, 0, 255)" or "color(srgb 0 0 1)". */
  const luminance = (colour) => {
    const [red, green, blue] = (colour.match(/[\d.]+/g) ?? [])
      .map((part) => Number(part) / (colour.startsWith('rgb') ? 255 : 1))
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  /** @type {(element: Element) => number} */
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' && element.parentElement ? behind(element.parentElement) : luminance(colour);
  };
  const contrasts = [...document.querySelectorAll('body :not(script, noscript)')]
    .filter((element) => [...element.childNodes].some((node) => node instanceof Text))
    .map((element) => luminance(getComputedStyle(element).color) / behind(element));
  return { page: behind(document.body), contrast: Math.min(...contrasts.map((one) => Math.max(one, 1 / one))) };
});

/** @param {Tab} page */
async function assertBothSchemes(page) {
  for (const colorScheme of /** @type {const} */ (['light', 'dark'])) {
    await page.emulateMedia({ colorScheme });
    const light = await lighting(page);
    assert.equal(light.page > 0.5, colorScheme === 'light');
    assert.ok(light.contrast >= 4.5, `a contrast of ${light.contrast} in ${colorScheme}`);
  }
}

module.exports = {
  textOf, selectedStage, assertHas, tabTo, nextPaint, openEverything, assertOnlyText, assertFits, assertBothSchemes,
};
