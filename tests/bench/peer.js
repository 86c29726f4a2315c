// The best browser stack that we know of for getting from a CSV to candles.

import * as charts from "./node_modules/lightweight-charts/dist/lightweight-charts.standalone.production.mjs";
import { inferSchema, initParser } from "./node_modules/udsv/dist/uDSV.mjs";

const chart = charts.createChart("chart", { timeScale: { minBarSpacing: 1e-4 } });
const candles = chart.addSeries(charts.CandlestickSeries);
let rows = [];

document.querySelector("input").addEventListener("change", async ({ target }) => {
  const text = await target.files[0].text();
  const schema = inferSchema(text);
  schema.cols[0].type = "s";
  rows = initParser(schema)
    .typedArrs(text)
    .map(([time, open, high, low, close]) => ({ time: Date.parse(`${time}Z`) / 1000, open, high, low, close }));
  candles.setData(rows);
  requestAnimationFrame(() => performance.mark("chart-drawn"));
});

window.addMarkers = (count) => {
  const every = Math.floor(rows.length / count);
  const marked = rows.filter((_, index) => index % every === 0);
  charts.createSeriesMarkers(
    candles,
    marked.map(({ time }) => ({ time, position: "belowBar", shape: "circle", color: "blue" })),
  );
};
window.showLast = (bars) => chart.timeScale().setVisibleLogicalRange({ from: rows.length - bars, to: rows.length });
document.body.dataset.state = "empty";
