// inspect.mjs PAGE [FOLDER]: opens a page of `rein report` in Chromium, light and dark, wide and narrow.
// It prints what is wrong and exits 1, or prints the page's text. Screenshots go to FOLDER.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const { chromium } = createRequire(new URL('../../examples/bill/', import.meta.url))('@playwright/test');
const [file, shots] = process.argv.slice(2);
const address = pathToFileURL(file).href;

// It runs in the page.
function faults() {
  const { document, getComputedStyle, innerWidth } = globalThis;
  const found = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const shown = (element) => element.checkVisibility();
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' ? ground(element.parentElement) : colour;
  };

  if (document.documentElement.scrollWidth > innerWidth) found.push('the page scrolls sideways');
  for (const element of all('body *')) {
    if (/^(script|img|iframe|object|form|base|meta|link|style)$/.test(element.localName)) found.push(`a ${element.localName}`);
    if (element.getAttributeNames().some((name) => name.startsWith('on'))) found.push('a handler');
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!hasText || !shown(element) || element.closest('svg')) continue;
    const ratio = luminance(getComputedStyle(element).color) / luminance(ground(element));
    if (Math.max(ratio, 1 / ratio) < 4.5) found.push(`low contrast: ${element.textContent}`);
  }
  for (const link of all('a')) {
    const target = link.getAttribute('href');
    if (target[0] !== '#' || !document.getElementById(target.slice(1))) found.push(`a link to ${target}`);
  }
  const ids = all('[id]').map((element) => element.id);
  if (new Set(ids).size !== ids.length) found.push('an ID is there twice');
  if (all('svg:not([role=img][aria-label])').length) found.push('a picture has no label');
  if (all('table').some((table) => !table.caption)) found.push('a table has no caption');

  const pictures = all('.diagram').filter(shown);
  if (all('.diagram').length && pictures.length !== 1) found.push(`${pictures.length} pictures of the architecture`);
  const boxes = pictures.flatMap((picture) => [...picture.querySelectorAll('.box')]);
  const frames = boxes.map((box) => box.querySelector('rect').getBoundingClientRect());
  frames.forEach((a, i) => {
    if (frames.slice(0, i).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom))
      found.push('two boxes overlap');
    for (const text of boxes[i].querySelectorAll('text:not(.count)'))
      if (text.getBoundingClientRect().width > a.width) found.push(`too wide for its box: ${text.textContent}`);
  });
  const isDark = luminance(ground(document.body)) < 0.2;
  if (isDark !== globalThis.matchMedia('(prefers-color-scheme: dark)').matches) found.push('the wrong colours');
  return [...new Set(found)];
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const problems = [];
const page = await browser.newPage({ offline: true });
page.on('request', (request) => request.url() === address || problems.push(`a request for ${request.url()}`));
page.on('console', (message) => problems.push(message.text()));
await page.goto(address);
const unfold = () => page.locator('details').evaluateAll((list) => list.forEach((details) => (details.open = true)));
let text;
for (const [name, colorScheme, width] of [['light', 'light', 1200], ['dark', 'dark', 1200], ['narrow', 'light', 375]]) {
  await page.emulateMedia({ colorScheme });
  await page.setViewportSize({ width, height: 800 });
  if (shots) {
    await page.reload();
    await page.screenshot({ path: `${shots}/${name}.png`, fullPage: true });
  }
  await unfold();
  if (shots) await page.screenshot({ path: `${shots}/${name}-open.png`, fullPage: true });
  for (const fault of await page.evaluate(faults)) problems.push(`${name}: ${fault}`);
  text ??= await page.locator('body').innerText();
}
await browser.close();
console.log(problems.length ? problems.join('\n') : text);
process.exitCode = problems.length ? 1 : 0;
