// One fit by our solver or by libsvm-js, on the features that the page exports.

import start, { Machine } from "./built/svm_bench.js";

const [FITTED, UNSEEN, FEATURES] = [5000, 1000, 10];

function examples(table) {
  const lines = table
    .trim()
    .split("\n")
    .slice(30, -1)
    .map((line) => line.split(",").map(Number));
  const moved = lines.filter((line) => line.at(-1) !== 0).slice(0, FITTED + UNSEEN);
  const rows = moved.map((line) => line.slice(1, 1 + FEATURES));
  // Our solver standardises its rows and libsvm does not, so both are given standardised ones.
  for (let feature = 0; feature < FEATURES; feature++) {
    const mean = (of) => rows.slice(0, FITTED).reduce((sum, row) => sum + of(row[feature]), 0) / FITTED;
    const centre = mean((value) => value);
    const spread = Math.sqrt(mean((value) => (value - centre) ** 2));
    for (const row of rows) row[feature] = (row[feature] - centre) / spread;
  }
  return [rows.slice(0, FITTED), moved.slice(0, FITTED).map((line) => line.at(-1)), rows.slice(FITTED)];
}

await start();
const Peer = await libsvm;

const solvers = {
  ours(rows, labels, limit) {
    const machine = new Machine(rows.flat(), labels, limit);
    return (unseen) => [...machine.calls(unseen.flat())];
  },
  peer(rows, labels, cost) {
    const machine = new Peer({ cost, gamma: 1 / FEATURES, cacheSize: 200, quiet: true });
    machine.train(rows, labels);
    return (unseen) => machine.predict(unseen);
  },
};

window.fit = (solver, table, limit) => {
  const [rows, labels, unseen] = examples(table);
  const began = performance.now();
  const call = solvers[solver](rows, labels, limit);
  return {
    time: performance.now() - began,
    calls: call(unseen)
      .map((sign) => (sign > 0 ? "u" : "d"))
      .join(""),
  };
};
document.body.dataset.state = "empty";
