// What keeps the page's frames short. How short they are is for the benchmark to say.

import { expect, SAMPLE, test, VIEWS } from "./app.js";

/** In the page. The fonts of the text in an element. */
function fontsIn(root) {
  const hasText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const font = ({ fontStyle, fontWeight, fontSize, fontFamily }) =>
    `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
  return [...root.querySelectorAll("*")].filter(hasText).map((element) => font(getComputedStyle(element)));
}

/** In the page. Gives an object that gets the number of the frame in which each element first appears. */
function watchArrivals(selectors) {
  const arrivals = {};
  const look = (frame) => {
    for (const selector of selectors) if (document.querySelector(selector)) arrivals[selector] ??= frame;
    requestAnimationFrame(() => look(frame + 1));
  };
  look(0);
  return arrivals;
}

test("no view has a font that the page has not met at its start", async ({ app, page }) => {
  await app.start();
  const met = await page.locator(".unseen").evaluate(fontsIn);
  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 900 });
    for (const view of VIEWS) {
      await app.show(...view);
      await app.settled();
      const used = new Set(await page.locator("#app").evaluate(fontsIn));
      expect([...used.difference(new Set(met))], `${view} at ${width} px`).toEqual([]);
    }
  }
});

test("the end of a long panel comes in a later frame than its top", async ({ app, page }) => {
  await app.visit();
  const panels = [
    ["#step", "#matches"],
    ["#panel.compare", ".top-tens"],
  ];
  const watch = await page.evaluateHandle(watchArrivals, panels.flat());
  await app.open(SAMPLE);
  await app.show("Compare");
  await page.waitForFunction((arrivals) => Object.keys(arrivals).length === 4, watch);
  const arrivals = await watch.jsonValue();
  for (const [top, end] of panels) expect(arrivals[end], end).toBeGreaterThan(arrivals[top]);
});
