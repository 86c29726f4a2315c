import AxeBuilder from "@axe-core/playwright";
import { priceFile } from "../bench/prices.js";
import { expect, file, HEADER, SAMPLE, test, VIEWS } from "./app.js";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no serious violation in the ${colorScheme} theme, and every plot has a caption`, async ({
    app,
    page,
  }) => {
    test.slow();
    const check = async () => {
      await expect(page.locator("[aria-busy=true], .pending")).toHaveCount(0);
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
      for (const plot of await page.locator(".plot").all()) await expect(plot.locator("+ p")).toContainText(/\d/);
    };
    await page.emulateMedia({ colorScheme });
    await app.visit();
    await check();
    await app.start("", [SAMPLE, priceFile(2500)]);
    await page.locator("#records tr.selectable").first().click();
    for (const view of VIEWS) {
      await app.show(...view);
      await check();
      const sample = app.button(/Try made-up/);
      if (!(await sample.count())) continue;
      await sample.click();
      await page.locator("#files").waitFor();
      await check();
    }
    await app.button(/A short lesson/).click();
    await check();
    await page.keyboard.press("Escape");
    await app.button("Share").click();
    await check();
    await page.keyboard.press("Escape");
    await app.open(file("ambiguous.csv", `${HEADER}01/02/2024,1,2,1,2\n01/03/2024,2,3,2,3\n`), "question");
    await check();
  });
}

test("the main job works by keyboard alone", async ({ app, page }) => {
  const tabTo = async (target, key = "Tab") => {
    for (let press = 0; press < 150; press++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press(key);
    }
    throw new Error(`${target} cannot be reached`);
  };
  await app.visit();
  const chooser = page.waitForEvent("filechooser");
  await tabTo(app.button("Choose files"));
  await page.keyboard.press("Enter");
  await (await chooser).setFiles(SAMPLE);
  await app.is("ready");

  await tabTo(page.locator("#chart"));
  await page.keyboard.press("Home");
  await expect(page.locator("#readout")).toContainText("2000-01-03");
  await tabTo(page.locator("input[name=gap]"));
  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(/gap=0.51/);
  await tabTo(page.locator("#records"), "Shift+Tab");
  await page.keyboard.press("ArrowDown");
  await expect(page.locator("#chance")).toContainText("shuffled 200 times");
  await tabTo(page.locator("#tab-patterns"), "Shift+Tab");
  for (let tab = 0; tab < 3; tab++) await page.keyboard.press("ArrowRight");
  await expect(page.locator("#verdict")).toContainText("No edge was found");

  await tabTo(page.locator("summary", { hasText: "Export" }), "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo(page.locator("#export-json"));
  const download = page.waitForEvent("download");
  await page.keyboard.press("Enter");
  expect((await download).suggestedFilename()).toBe("sp500-report.json");
  await expect(page.locator("summary", { hasText: "Export" })).toBeFocused();
});

test.describe("on a 390 px touch screen", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("the main job works", async ({ app, page }) => {
    await app.visit();
    const chooser = page.waitForEvent("filechooser");
    await app.button("Choose files").tap();
    await (await chooser).setFiles(SAMPLE);
    await app.is("ready");
    await page.locator("#records tr.selectable").nth(3).tap();
    await app.button("Its figures").tap();
    await expect(page.getByText("That is no more than chance explains.")).toBeInViewport();
    await app.button("On the chart").tap();
    await expect(page.locator("#chart")).toBeInViewport({ ratio: 0.9 });
    await expect(app.button("Next match")).toBeInViewport();
    await page.getByRole("tab", { name: "Forecast" }).tap();
    await expect(page.locator("#verdict")).toContainText("No edge was found");
    await app.button("Share").tap();
    const download = page.waitForEvent("download");
    await app.button("Save the report").tap();
    expect((await download).suggestedFilename()).toBe("sp500-report.html");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
