import { readFileSync } from "node:fs";
import { corpus, expect, file, SAMPLE, test } from "./app.js";

const ids = async (app) => (await app.report()).symbols[0].forecasters.map((forecaster) => forecaster.id);

test("the quick models run unasked, and the SVMs on a click, with progress and a way to stop", async ({
  app,
  page,
}) => {
  await app.start("#tab=forecast");
  expect(await ids(app)).toEqual(expect.arrayContaining(["ema", "stump", "linear", "boosted_stumps", "experts"]));
  await page
    .locator("#panel")
    .getByText(/^All \d+$/)
    .click();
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
  await expect(page.getByRole("tabpanel")).toContainText("The page fetches no news");
  await app.button("Try made-up headlines").click();
  await expect(page.locator("#files")).toContainText("From Made-up headlines: 1,500 headlines");
  await expect(page.getByRole("tabpanel")).toContainText("source C was shown the future");
  await app.show("Forecast", "Experts");
  await expect(page.locator("#experts")).toContainText("Boosted stumps");
  await app.button("Try made-up ratings").click();
  await expect(page.locator("#experts")).toContainText(/Standing callMade-up firm C.*?★★★★★/);
  expect(await ids(app)).toEqual(expect.arrayContaining(["news", "news_learned", "hybrid"]));
  await app.button("Save as starting weights").click();
  await app.stored();
  await app.reload();

  await expect(page.locator("#saved")).toContainText("6 firms saved for sp500 apply to bars after 2020-04-17");

  await app.open([
    file("OTHER.csv", readFileSync(SAMPLE, "utf8").replace(/^20[01].*\n/gm, "")),
    file("ratings.csv", "Date,Firm,Grade\n2020-03-13,Made-up firm C,Buy\n"),
  ]);
  await expect(app.button("Start from sp500's")).toBeVisible();
  await expect(page.locator("#saved")).toHaveCount(0);
  await app.button("Start from sp500's").click();
  await expect(page.locator("#saved")).toContainText("saved for OTHER");
});

test("an edge of the hybrid is not credited to the firms", async ({ app, page }) => {
  await app.visit("#file=synthetic&tab=experts");
  await app.button("Try made-up ratings").click();
  await expect(page.locator("#panel .verdict")).toContainText("The firms' vote shows no edge");
  await expect(page.getByRole("tabpanel")).toContainText("its edge says nothing about the firms");
});

test("a rating is marked on the chart, and its rounds can be read", async ({ app, page }) => {
  const ratings = "Date,Firm,Grade\n2020-03-20,Bull,Buy\n2020-03-20,Bear,Sell\n2020-03-20,Owl,Buy\n";
  await app.start("#tab=experts&rating_horizon=3", [
    file("sp500.csv", readFileSync(SAMPLE)),
    file("ratings.csv", ratings),
  ]);
  const round = page.locator("#round");
  await expect(round).toContainText("2020-04-17");
  await app.button("Earlier").click();
  await expect(round).toContainText(/2020-03-25.*2 votes for up and 1 for down.*The price then rose/);
  await expect(round.locator("tr", { hasText: "Bear" })).toContainText(/down.*33%wrong, so halved/);
  await app.button("Earlier").click();
  await app.stored();
  await app.reload();
  await expect(round).toContainText("2020-03-23");

  const box = await page.locator("#chart").boundingBox();
  const point = async (x, y) => {
    await page.mouse.move(box.x + x, box.y + y);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return page.locator("#readout").textContent();
  };
  let x = box.width - 100;
  while (x > 0 && !(await point(x, 20)).includes("2020-03-23")) x -= 3;
  const seen = new Set();
  for (let y = 20; y < box.height; y += 8) {
    await point(x, y);
    for (const text of await page.locator("#rated").allTextContents()) seen.add(text);
  }
  expect([...seen]).toEqual(["Bull: buy · Bear: sell · Owl: buy"]);
});

test("headlines about other symbols offer a choice, link to their articles, and wrong entries are named", async ({
  app,
  page,
}) => {
  await app.start();
  await app.open(
    file("news.csv", "Date,Ticker,Headline,Link,Source\n2020-03-13,SPX,Stocks surge,https://example.org/a,Wire\n"),
  );
  await expect(page.locator("#other-symbols")).toContainText("None of them names sp500. They are about SPX.");
  await page.getByLabel("The symbol of these prices").selectOption("SPX");
  await expect(page.getByRole("link", { name: /^Stocks .surge/ })).toHaveAttribute("href", "https://example.org/a");

  await page.getByLabel("Weight of Wire").fill("-2");
  await page.keyboard.press("Tab");
  await expect(page.locator("#sources").getByRole("alert")).toContainText("-2 was not taken");
  await page.getByLabel("Negative terms").fill("surge");
  await expect(page.locator("#terms")).toContainText("In two lists, and so counted in neither: surge.");
  await expect(page.locator(".articles li")).toContainText("Vote 0");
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

test("a made-up sample is named beside every verdict, and a real file takes its place", async ({ app, page }) => {
  await app.start("#tab=news");
  await app.after(() => app.button("Try made-up headlines").click());
  await page.locator("#views").getByRole("button", { name: "All forecasters" }).click();
  await expect(page.locator("#verdict")).toContainText("Made-up headlines are open.");
  await expect(page.locator(".sign")).toContainText("Made-up headlines");
  await app.open(file("real.csv", "Date,Headline\n2020-03-13,Profit surges\n"));
  await expect(page.locator("#files")).toContainText("From real.csv: 1 headline");
  await expect(page.locator(".sign")).toHaveCount(0);
});

test("headlines that are too many to post to a worker in one piece all arrive", async ({ app, page }) => {
  await app.start();
  const row = (number) => `2020-03-13,Story ${number},${`Paragraph ${number} of a long article. `.repeat(40)}\n`;
  const rows = Array.from({ length: 8000 }, (_, number) => row(number));
  await app.open(file("news.csv", `Date,Headline,Body\n${rows.join("")}2020-03-16,Stocks surge at last,\n`));
  await expect(page.locator(".articles li").first()).toContainText("Stocks surge at last");
  await expect(page.getByRole("tabpanel")).toContainText("8,001");
});
