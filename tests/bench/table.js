// Printing figures as tables in Markdown.

export const count = (value) => Math.round(value).toLocaleString("en");
export const ms = (value) => (Number.isNaN(value) ? "–" : `${value < 20 ? value.toFixed(1) : count(value)} ms`);
export const megabytes = (size) => `${count(size)} MB`;
export const longest = (value) => (value ? ms(value) : "–");
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

export function header(...cells) {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

/** A row that says how many times better than the peer we are, and whether that meets the goal. */
export function versus(work, ours, peer, goal, unit = ms) {
  row(
    work,
    unit(ours),
    unit(peer),
    `${(peer / ours).toFixed(1)}×`,
    `${goal}×${peer / ours >= goal ? "" : ", **missed**"}`,
  );
}

export function within(work, ours, goal, unit = ms) {
  row(work, unit(ours), "", "", `${unit(goal)}${ours <= goal ? "" : ", **missed**"}`);
}
