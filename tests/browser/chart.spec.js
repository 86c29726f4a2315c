import { expect, file, HEADER, test } from "./app.js";

async function visible(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const { first, end } = await page.locator("#chart").evaluate((chart) => ({ ...chart.dataset }));
  return { first: Number(first), end: Number(end), span: end - first };
}

async function at(page, across, down = 0.4) {
  const box = await page.locator("#chart").boundingBox();
  return [box.x + box.width * across, box.y + box.height * down];
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}

async function picture(page) {
  await visible(page);
  return page
    .locator("#chart canvas")
    .first()
    .evaluate((canvas) => canvas.toDataURL());
}

for (const deviceScaleFactor of [1, 2]) {
  test.describe(`at pixel ratio ${deviceScaleFactor}`, () => {
    test.use({ deviceScaleFactor });
    test.beforeEach(({ app }) => app.start());

    test("the canvas has a pixel for each device pixel", async ({ page }) => {
      await visible(page);
      const ratio = await page
        .locator("#chart canvas")
        .first()
        .evaluate((canvas) => canvas.width / canvas.getBoundingClientRect().width);
      expect(ratio).toBe(deviceScaleFactor);
    });

    test("the wheel zooms about the pointer, a drag pans, and a double click fits", async ({ page }) => {
      const start = await visible(page);
      await page.mouse.move(...(await at(page, 0.3)));
      await expect(page.locator("#readout")).toHaveText(
        /^2019-12-\d\d O 3,\d{3}\.\d\d H .* L .* C .*%\) Vol \d\.\d\dB [a-l]/,
      );
      const pointed = await page.locator("#readout").textContent();
      // This returns before the page has had the event.
      await page.mouse.wheel(0, -500);
      await expect.poll(async () => (await visible(page)).span).toBeLessThan(start.span * 0.8);
      const zoomed = await visible(page);
      await expect(page.locator("#readout")).toHaveText(pointed);
      await drag(page, await at(page, 0.3), await at(page, 0.8));
      expect(zoomed.first - (await visible(page)).first).toBeCloseTo(zoomed.span * 0.53, -1);
      await expect(page.locator("#selection")).toContainText("The best record");
      await page.mouse.dblclick(...(await at(page, 0.5)));
      expect(await visible(page)).toMatchObject({ first: 0, end: 5105 });
    });

    test("the overview, the presets and a date move the view", async ({ app, page }) => {
      await drag(page, await at(page, 0.8, 0.97), await at(page, 0.47, 0.97));
      expect((await visible(page)).first / 5105).toBeCloseTo(0.49, 1);
      await app.button("1Y").click();
      expect(await visible(page)).toMatchObject({ span: 252, end: 5105 });
      await page.getByLabel("Go to date").fill("2008-10-11");
      await expect(page.locator("#readout")).toContainText("2008-10-13 O 912.75");
    });

    test("the keyboard reads bars, pans, zooms and selects", async ({ page }) => {
      const start = await visible(page);
      const press = async (...keys) => {
        for (const key of keys) await page.locator("#chart").press(key);
        return visible(page);
      };
      expect((await press("+")).span).toBeLessThan(start.span);
      expect((await press("-", "PageUp")).end).toBeLessThan(5105);
      expect((await press("Home", "ArrowRight")).first).toBe(0);
      await expect(page.locator("#readout")).toContainText("2000-01-04");
      await press("Shift+ArrowRight", "Shift+ArrowRight", "Enter");
      await expect(page.locator("#selection h2 code")).toHaveText("bee");
    });

    test("a click selects a candle's segment, and a shift-drag makes a pattern", async ({ page }) => {
      await visible(page);
      await page.mouse.click(...(await at(page, 0.5)));
      await expect(page.locator("#step")).toHaveText(/^[\d,]+ of/);
      await expect(page.locator("#selection h2 code")).toContainText(await page.locator("#readout code").textContent());
      await page.keyboard.down("Shift");
      await drag(page, await at(page, 0.3), await at(page, 0.34));
      await expect(page.locator("#selection h2 code")).toHaveText(/^[a-l]{5,7}$/);
      await expect(page.locator("#step")).toHaveText(/^\d+ of/);
    });
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true });

  test("fingers pan, pinch and tap, and no tab is wider than the screen", async ({ app, page }) => {
    await app.start();
    const [session, start, [, y]] = [await page.context().newCDPSession(page), await visible(page), await at(page, 0)];
    const touch = async (...frames) => {
      for (const [index, xs] of [...frames, []].entries()) {
        const type = index === 0 ? "touchStart" : xs.length ? "touchMove" : "touchEnd";
        await session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y, id })) });
      }
      return visible(page);
    };
    const panned = await touch([50], [100], [250]);
    expect(panned.first).toBeLessThan(start.first - 15);
    expect((await touch([130, 190], [110, 210], [70, 250])).span).toBeLessThan(panned.span / 2);
    await touch([160]);
    await expect(page.locator("#selection")).toContainText("Live rate");
    for (const tab of await page.getByRole("tab").all()) {
      await tab.tap();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    }
  });
});

test("each overlay and indicator changes the picture, zoomed in and out, and the crosshair does not", async ({
  app,
  page,
}) => {
  await app.start();
  await app.settled();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const [before, plain] = [
    await picture(page),
    await page.mouse.move(...(await at(page, 0.4))).then(() => picture(page)),
  ];
  expect(plain).toBe(before);
  const overlays = ["Ribbons", "Turns (change points)", "Runs (segments)", "Test part", "Calls", "Volume"];
  for (const range of ["3M", "All"]) {
    await app.button(range).click();
    await app.menu("Overlays");
    for (const name of range === "3M" ? [...overlays, "Classic patterns", "Likely range"] : overlays) {
      const old = await picture(page);
      await page.getByRole("checkbox", { name, exact: true }).click();
      await expect.poll(() => picture(page).then((now) => now === old), name).toBe(false);
    }
    await app.menu("Overlays");
  }
});

test("any number of indicators have their own periods, and outlast a reload", async ({ app, page }) => {
  await app.start("#ema=on&ema_bars=12");
  await app.menu("Indicators");
  for (const name of ["EMA", "RSI", "Stochastic", "OBV"]) {
    const old = await picture(page);
    await app.button(`Add ${name}`).click();
    await expect.poll(() => picture(page).then((now) => now === old), name).toBe(false);
  }
  const enter = (label, text) =>
    page
      .getByLabel(label)
      .fill(text)
      .then(() => page.keyboard.press("Enter"));
  await enter("Indicator 3", "rsi(close, 2)");
  await enter("Add any series", "atr(14) / clsoe");
  await expect(page.locator("#indicators")).toContainText("Did you mean close?");
  await app.button("Remove obv").click();
  await app.stored();
  await app.reload();
  await expect(page.locator("#readout")).toContainText(/EMA 12 .*EMA 9 .*RSI 2 .*Stochastic 14 3 3 /);
  await expect(page.locator("#readout")).not.toContainText("OBV");
});

test("the timeframe and the date range are settings that the whole analysis follows", async ({ app, page }) => {
  await app.start("#from=2010-01-01&to=2010-12-31");
  await page.getByLabel("Timeframe").selectOption("1 month");
  await expect(page.locator("#summary")).toHaveText("12 monthly bars, 2010-01-01 to 2010-12-01");
  await expect(page).toHaveURL(/#timeframe=1mo&from=2010-01-01&to=2010-12-31$/);
  expect((await app.report()).symbols[0]).toMatchObject({
    train_bars: 9,
    first: { open: 1116.56 },
    last: { close: 1257.64 },
  });
  await app.open(file("later.csv", `${HEADER}2024-05-13,10,12,9,11\n`), "error");
  await expect(page.getByRole("alert")).toContainText("no bars in the chosen date range");
  await app.button("Use all dates").click();
  await app.is("ready");
});

test("the chart saves as PNG and as SVG, with the file's name as text", async ({ app, page }) => {
  await app.start("#log=on", file("<b>&.csv", `${HEADER}2024-05-13,0.00000910,0.00000915,0.00000905,0.00000912\n`));
  await visible(page);
  expect((await app.download("#export-png")).subarray(1, 4).toString()).toBe("PNG");
  const svg = (await app.download("#export-svg")).toString();
  const texts = await page.evaluate(
    (svg) =>
      [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text")].map((text) =>
        text.textContent.trim(),
      ),
    svg,
  );
  expect(texts).toEqual(expect.arrayContaining(["<b>&", "0.00000912", "13 May 2024"]));
});

test("going to a date finds the month that holds it, and another timeframe keeps the dates in view", async ({
  app,
  page,
}) => {
  await app.start();
  await page.getByLabel("Go to date").fill("2003-06-02");
  await expect(page.locator("#readout")).toContainText("2003-06-02");
  await visible(page);
  await app.after(() => page.getByLabel("Timeframe").selectOption("1 week"));
  await expect(page.locator("#chart")).toHaveAttribute("aria-label", /from 2003-.* to 2003-/);
  await app.after(() => page.getByLabel("Timeframe").selectOption("1 month"));
  await page.getByLabel("Go to date").fill("2020-03-10");
  await expect(page.locator("#readout")).toContainText(/^2020-03-0.*C 2,584.59/);
});

test("hammers stay marked through a double click, and a saved picture names them and their year", async ({
  app,
  page,
}) => {
  await app.start("#select=CDLHAMMER.up");
  await expect(page.locator("#selection h2")).toContainText("Hammer");
  await page.locator("#chart").dblclick({ position: { x: 300, y: 100 } });
  await expect(page.locator("#chart")).toHaveAttribute("data-first", "0");
  await expect(page.locator("#selection h2")).toContainText("Hammer");
  await app.button("Next match").click();
  await page.mouse.move(0, 0);
  await expect(page.locator("#readout")).toContainText(/^2000-/);
  const picture = (await app.download("#export-svg")).toString();
  expect(picture).toMatch(/Hammer, bullish.*[A-Z][a-z]{2} 2000\n.*2000-\d\d-\d\d +O /s);
});

test("each small plot is painted when its view opens, and again at a new width", async ({ app, page }) => {
  await app.start();
  await app.show("Compare");
  await app.settled();
  const isPainted = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return canvas.width === canvas.parentElement.clientWidth && data.some((byte) => byte > 0);
  };
  const plots = await page.locator(".plot canvas:visible").all();
  expect(plots.length).toBeGreaterThan(0);
  for (const width of [1440, 1300]) {
    await page.setViewportSize({ width, height: 900 });
    for (const plot of plots) await expect.poll(() => plot.evaluate(isPainted)).toBe(true);
  }
});
