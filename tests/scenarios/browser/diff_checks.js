// @ts-check
// What view.sh checks of the diffs, their notes, and a page that is watched.

const assert = require('node:assert/strict');
const { copyFileSync, writeFileSync } = require('node:fs');
const {
  textOf, selectedStage, assertHas, nextPaint, openEverything, assertOnlyText, assertFits, assertBothSchemes,
} = require('./looks.js');

/** @typedef {import('playwright-core').Page} Tab */

/** @type {(stage: string, path: string) => string} */
const fileIn = (stage, path) => `[data-key="change ${stage}"] [data-key="file ${path}"]`;

/**
 * For each note with that text: its stage, its file, and the old and new number of the line above.
 * @type {(page: Tab, text: string) => Promise<string>}
 */
const whereIs = (page, text) => page.locator('.note', { hasText: text }).evaluateAll((notes) => notes.map((note) => {
  let row = note.previousElementSibling;
  while (row && !row.matches('.row')) row = row.previousElementSibling;
  const keys = ['.change', '.file'].map((kind) => note.closest(kind)?.getAttribute('data-key'));
  return [...keys, ...(row ? [`${row.getAttribute('data-old')}/${row.getAttribute('data-new')}`] : [])].join(', ');
}).join('|'));

/** @type {(page: Tab, hostile: string) => Promise<void>} */
async function notesAtLines(page, hostile) {
  await openEverything(page);
  for (const [text, place] of [
    ['Accepted because: add multiplies now', 'change 1, file tests/add_cases.sh, 1/'],
    [hostile.slice(0, 30), 'change 1, file calc.sh, /2'],
    ['It is shorter', 'change 1, file calc.sh, /5'],
    ['is vacuous', 'change 1, file tests/double_cases.sh, /2'],
    ['At line 30, which the diff does not show', 'change 1, file notes.txt'],
    ['is untouched', 'change 1, others'],
    ['Nothing else stands out', 'change 1, others'],
    // The second review read calc.sh as the fix left it, and notes.txt as the stage did.
    ['is a good comment', 'change 1.fix1, file calc.sh, /1'],
    ['is still a word', 'change 1, file notes.txt, /2'],
  ]) assert.equal(await whereIs(page, text), place, text);
  await assertOnlyText(page, hostile.slice(0, 30));
  await assertBothSchemes(page);
  await assertFits(page, 360);

  await page.locator(`${fileIn('1', 'tests/add_cases.sh')} > summary`).click();
  await page.getByRole('button', { name: 'broken test' }).first().click();
  assertHas(await textOf(page, '.note:focus'), ['adds']);
}

/** @type {(page: Tab, midway: string) => Promise<void>} */
async function wholeResult(page, midway) {
  assert.equal(await textOf(page, '.change h3'), '1 Part 1|2 Part 2|The whole result');
  assert.equal(await textOf(page, '[data-key="change 2"] .file code'), '2.txt');
  assert.equal(await whereIs(page, 'No test fails'), 'change , file calc.sh, /6');

  // The same file as it was during the run.
  copyFileSync(midway, new URL(page.url()));
  await page.reload();
  assertHas(await textOf(page, '.panel'), ['At work', 'implementer crew']);
}

/** @type {(page: Tab, hostile: string) => Promise<void>} */
async function oddFiles(page, hostile) {
  await assertOnlyText(page, hostile);
  assertHas(await textOf(page, '.change > summary'), ['edits so far', '12 files']);
  for (const [path, ...parts] of [
    ['new name.txt', 'old.txt → new name.txt', 'renamed', 'content is the same'],
    ['gone.txt', 'deleted', '−1', 'bye'],
    ['script.sh', 'plain file → executable'],
    ['link', 'plain file → symbolic link', 'target', 'words.txt'],
    ['image.bin', 'A binary file'],
    ['empty', 'is empty'],
    ['dos.txt', 'end with CR LF'],
    ['page.html', '+4', '<!--<script>', 'diff --git a/x b/x', '{{DATA}}'],
    ['huge.txt', '+400,000', 'too many'],
    ['words.txt', 'No newline at end of file'],
  ]) assertHas(await textOf(page, fileIn('1', path)), parts);
  assert.equal(await textOf(page, `${fileIn('1', 'words.txt')} :is(mark, [data-new="3"])`), 'two|2|last');

  const odd = '[data-key^="file odd"]';
  assert.equal(await textOf(page, `${odd} summary code`), 'oddLF"0xE9<b>.txt');
  assert.equal(await textOf(page, `${odd} ins`), 'caf0xE9 \\351|ESC[31mredCRaU+202EbU+200B');
  await page.getByRole('button', { name: 'show 4,000 more characters' }).click();
  assert.equal(await textOf(page, `${fileIn('1', 'long.txt')} ins`), '0'.repeat(5000));
  await assertBothSchemes(page);
  await assertFits(page, 360);
}

/** @type {(page: Tab, worktree: string) => Promise<void>} */
async function watchedPage(page, worktree) {
  const row = page.locator('[data-new="7000"]');
  const topOfRow = async () => {
    for (let frames = 0; frames < 4; frames++) await nextPaint(page);
    return row.evaluate((element) => element.getBoundingClientRect().top);
  };
  await page.getByRole('button', { name: 'Pause' }).click();
  assert.equal(await page.locator('.row').count(), 0);
  await page.locator('[data-stage="2"]').click();
  await page.getByText('The text of the stage').click();
  await page.locator(`${fileIn('1', '1.txt')} > summary`).click();
  await row.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  assert.equal(await page.locator('.row.added').count(), 10000);
  const top = await topOfRow();
  assert.ok(top > 0 && top < 900);

  // The new file comes above the reader's place.
  writeFileSync(`${worktree}/0.txt`, 'news\n'.repeat(50));
  await page.getByRole('button', { name: 'Resume' }).click();
  await page.locator(fileIn('1', '0.txt')).waitFor({ state: 'attached' });
  await page.getByRole('button', { name: 'Pause' }).click();
  assert.ok(Math.abs(await topOfRow() - top) < 2, `the line was at ${top}, and is at ${await topOfRow()}`);
  assert.equal(await selectedStage(page), '2');
  assertHas(await textOf(page, '.panel details[open]'), ['Revert it.']);

  await page.clock.setFixedTime(Date.now() + 10 * 60 * 1000);
  await page.reload();
  assertHas(await textOf(page, '.watch'), ['The watch stopped']);
}

module.exports = { notesAtLines, wholeResult, oddFiles, watchedPage };
