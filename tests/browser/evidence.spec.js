import { corpus, expect, file, test } from "./app.js";

const ids = async (app) => (await app.report()).symbols[0].forecasters.map((forecaster) => forecaster.id);

test("the quick models run unasked, and the SVMs on a click, with progress and a way to stop", async ({
  app,
  page,
}) => {
  await app.start("#tab=forecast");
  expect(await ids(app)).toEqual(expect.arrayContaining(["ema", "stump", "linear", "boosted_stumps", "experts"]));
  await app.button(/^All \d+$/).click();
  await app.button(/^Linear regression/).click();
  await expect(page.locator("#learned")).toContainText(
    /Close 2 bars before.*Correlation.*a correlation of 0.99 means nothing/,
  );
  await expect(page.locator("#readout")).toContainText(/EMA 9, actual and predicted [\d,.]+ [\d,.]+/);

  await app.button("Run the SVMs").click();
  await expect(page.getByLabel("Fitting the SVMs")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(3);
  await app.is("ready");
  await app.button("Stop the SVMs").click();
  await expect.poll(() => page.workers().length).toBe(1);
  expect(await ids(app)).not.toContain("svm");

  await page.getByRole("spinbutton", { name: "Row cap" }).fill("300");
  await page.keyboard.press("Enter");
  await app.button("Run the SVMs").click();
  await expect(page.locator("#models")).toContainText("The SVMs are on the leaderboard");
  await app.is("ready");
  await app.button(/^SVM: /).click();
  await expect(page.locator("#learned")).toContainText(/of its 29\d rows as support vectors.*C 512: \d/);

  expect(await ids(app)).toEqual(expect.arrayContaining(["svm", "boosted_svm"]));
  expect((await app.download("#export-features")).toString()).toMatch(/^time,return_1,.*next_move\n(.*\n){5105}$/);
});

test("each empty tab says what it wants and offers a made-up sample", async ({ app, page }) => {
  await app.start("#tab=news");
  await expect(page.getByRole("tabpanel")).toContainText("fetches no news itself");
  await app.button("Try made-up headlines").click();
  await expect(page.locator("#files")).toContainText("From Made-up headlines: 400 headlines");
  await app.show("Forecast", "Experts");
  await expect(page.locator("#experts")).toContainText("Boosted stumps");
  await app.button("Try made-up ratings").click();
  await expect(page.locator("#experts")).toContainText("Made-up firm A");
  expect(await ids(app)).toEqual(expect.arrayContaining(["news", "news_learned", "hybrid"]));
  await app.button("Save as starting weights").click();
  await app.stored();
  await app.reload();

  await expect(page.locator("#saved")).toContainText("6 firms apply to bars after 2020-04-17");
});

test("headlines stay text, and terms and source weights can be edited and imported", async ({ app, page }) => {
  await app.start();
  await app.open(
    file(
      "news.csv",
      "Date,Headline,Source\n2020-03-13,<img src=x onerror=alert(1)> stocks surge on zebras,<b>Wire</b>\n",
    ),
  );
  const article = page.locator(".articles li");
  await expect(article).toContainText(
    /<img src=x onerror=alert\(1\)> stocks surge.*<b>Wire<\/b>Vote \+2Effect (positive|negative|neutral)/,
  );
  await expect(article.locator("mark")).toHaveText("surge");
  await page.getByLabel("Weight of <b>Wire</b>").fill("3");
  await page.getByLabel("Positive terms").fill("surge, zebras");
  await page.keyboard.press("Tab");
  await expect(article).toContainText("Vote +12");
  await app.open(file("terms.csv", "term,sign\n=stocks,negative\n"));
  await expect(article).toContainText("Vote −6");
  expect((await app.download("#export-terms")).toString()).toBe("term,sign\n'=stocks,negative\n");
  await app.open("static/samples/sp500.csv");
  expect(await ids(app)).not.toContain("news");
});

test("unknown grades are asked about", async ({ app, page }) => {
  await app.start();
  await app.open(file("ratings.csv", "Date,Firm,Grade\n2020-03-13,@Firm,Moonshot\n"), "question");
  await page.getByLabel("Moonshot").selectOption("Down");
  await app.button("Use these meanings").click();
  await expect(page.locator("#experts tbody")).toContainText(/@Firm.*down/);
  expect((await app.download("#export-experts")).toString()).toContain("\n'@Firm,");
});

test("real headlines and ratings open with their prices in one drop", async ({ app, page }) => {
  await app.start("#tab=news", [corpus("news/SPX-headlines.csv"), corpus("news/SPX-prices.csv")]);
  await expect(page.locator(".articles li")).toHaveCount(20);
  await app.open([corpus("experts/AAPL-prices.csv"), corpus("experts/ratings-all.csv")]);
  await app.show("Forecast", "Experts");
  await expect(page.locator("#experts tbody tr")).toHaveCount(25);
  const heaviest = await page.locator("#experts td").first().textContent();
  await page.locator("#experts").getByRole("button", { name: "Next" }).click();
  await expect(page.locator("#experts")).toContainText("26 to ");
  await expect(page.locator("#experts td").first()).not.toHaveText(heaviest);
  expect((await app.download("#export-experts")).toString()).toContain("Morgan Stanley");
});
