// @ts-check
// Opens a page in Chromium and runs one of the checks on it. The check also fails if the page
// makes a request, opens a dialog, throws, or runs into its Content-Security-Policy.
//
//     node harness.js CHROMIUM CHECK PAGE [ARGUMENT...]

const assert = require('node:assert/strict');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

const checks = { ...require('./checks.js'), ...require('./diff_checks.js') };

const QUIET = ['--disable-gpu', '--disable-quic', '--no-first-run',
  '--disable-background-networking', '--disable-component-update', '--disable-sync'];

/** @param {string[]} words */
async function main([executablePath, check, file, ...rest]) {
  // Chromium's sandbox does not start as root.
  const chromiumSandbox = process.getuid?.() !== 0;
  const browser = await chromium.launch({ executablePath, args: QUIET, chromiumSandbox });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true });
    const address = pathToFileURL(file).href;
    /** @type {string[]} */
    const mishaps = [];
    page.on('request', (request) => request.url() === address || mishaps.push(request.url()));
    page.on('dialog', (dialog) => mishaps.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on('pageerror', (error) => mishaps.push(String(error.stack)));
    page.on('console', (message) => mishaps.push(message.text()));
    await page.goto(address);
    assert.deepEqual(mishaps, []);
    await checks[check](page, ...rest);
    assert.deepEqual(mishaps, []);
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
