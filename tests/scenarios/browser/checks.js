// @ts-check
// What view.sh checks in a browser, on the pages that it has made.

const assert = require('node:assert/strict');
const {
  textOf, selectedStage, assertHas, tabTo, openEverything, assertOnlyText, assertFits, assertBothSchemes,
} = require('./looks.js');

/** @typedef {import('playwright-core').Page} Tab */

/** @type {(page: Tab, hostile: string) => Promise<void>} */
async function finishedTask(page, hostile) {
  assertHas(await textOf(page, '.figures'), ['4 / 4', '12,600', '$1.50']);
  assertHas(await textOf(page, '#cost tfoot'), ['10,000', '2,000', '600', '$1.50']);

  await tabTo(page, '.node');
  assertHas(await textOf(page, '.panel'), ['1.txt', 'test -s 1.txt', 'NEEDS_FIX', 'PASS', 'one_name']);
  await openEverything(page);
  for (const place of ['.panel h3', '.panel details', '.panel dd > p']) {
    assertHas(await textOf(page, place), [hostile]);
  }
  await assertOnlyText(page, '__init__.py');
  await assertBothSchemes(page);
  for (const [key, stage] of [['End', '3'], ['ArrowUp', '2'], ['ArrowRight', '1.fix1'], ['Home', '1']]) {
    await page.keyboard.press(key);
    assert.equal(await selectedStage(page), stage, `after ${key}`);
  }

  await tabTo(page, '.bar');
  assert.equal(await page.locator('.lane:first-child .break').count(), 1);
  assertHas(await textOf(page, '.timeline .caption'), ['claude/opus', '2 min 0 s', '$1.50']);
  await page.keyboard.press('Enter');
  assert.equal(await selectedStage(page), '3');
  await assertFits(page, 360);
}

/** @type {(page: Tab, hostile: string) => Promise<void>} */
async function laterRounds(page, hostile) {
  assert.equal(await textOf(page, '.legend li'), '✓3 done|–1 dropped');
  assertHas(await textOf(page, '[data-stage="3"]'), ['–', 'dropped']);
  assertHas(await textOf(page, '#history'), ['moved the base', 'opened for the whole task', 'dropped stage 3']);
  const [first, fix] = await Promise.all(['1', 'task.fix1'].map((id) =>
    page.locator(`[data-stage="${id}"]`).evaluate((node) => node.getBoundingClientRect().top)));
  assert.ok(fix > first);
  await page.locator('[data-stage="task.fix1"]').click();
  assertHas(await textOf(page, '.panel'), ['the whole task: ', 'What was asked for']);
  await assertOnlyText(page, hostile.slice(0, 30));
  await assertBothSchemes(page);
  await assertFits(page, 360);
}

/** @param {Tab} page */
async function manyStages(page) {
  for (const width of [360, 1280]) {
    await assertFits(page, width);
    const boxes = await page.locator('.node').evaluateAll((nodes) =>
      nodes.map((node) => node.getBoundingClientRect().toJSON()));
    assert.equal(boxes.length, 200);
    assert.ok(boxes.every(({ left, right }) => left >= 0 && right <= width));
    assert.equal(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size, 200);
    assert.ok(boxes.slice(1).every(({ top }, i) => top > boxes[Math.floor(i / 3)].bottom));
  }
  assert.equal(await textOf(page, '.legend li'), '✓1 done|▸1 started|○2 ready|…196 waiting');
  assertHas(await textOf(page, '[data-stage="200"]'), ['…', 'waiting']);
  await assertBothSchemes(page);

  await tabTo(page, '[type=search]');
  await page.keyboard.type('137');
  assert.equal(await selectedStage(page), '137');
  await page.keyboard.press('Tab');
  await page.keyboard.press('End');
  assert.equal(await selectedStage(page), '200');
  await page.keyboard.press('Tab');
  assert.equal(await page.locator('.panel:focus').count(), 1);
}

/** @type {(page: Tab, hostile: string) => Promise<void>} */
async function candidates(page, hostile) {
  const order = async () => (await textOf(page, '#candidates td:first-child')).replaceAll('I-00', '');
  await tabTo(page, '#candidates th:nth-child(5) button');
  await page.keyboard.press('Enter');
  assert.equal(await order(), '1|2|3');
  await page.keyboard.press('Space');
  assert.equal(await order(), '3|2|1');
  assert.equal(await textOf(page, '[aria-sort=descending]'), 'Severity');
  await page.getByRole('button', { name: 'Effort' }).click();
  assert.equal(await order(), '2|1|3');
  await page.reload();
  assert.equal(await order(), '2|1|3');
  assertHas(await textOf(page, '#candidates'), [hostile]);
  await assertOnlyText(page, hostile);
  await assertBothSchemes(page);
  await assertFits(page, 360);
}

/**
 * Types an answer to the first question, exports it, and prints the command that the page gives.
 * @type {(page: Tab, answer: string, file: string) => Promise<void>}
 */
async function answers(page, answer, file) {
  assert.ok(await page.getByRole('button', { name: 'Export answers' }).isDisabled());
  await tabTo(page, 'textarea');
  await page.keyboard.insertText(answer);
  await page.reload();
  assert.equal(await textOf(page, '[role=status]'), '1 of 2 answered');
  await tabTo(page, '.primary');
  const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  assert.equal(download.suggestedFilename(), 'answers.md');
  await download.saveAs(file);
  console.log(await textOf(page, '.export code'));
}

/** @type {Record<string, (page: Tab, ...words: string[]) => Promise<void>>} */
module.exports = { finishedTask, laterRounds, manyStages, candidates, answers };
