// Made-up archives, workbooks, JSON, trades, headlines and ratings, beside the price files.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { priceFile, timeOf } from "./prices.js";

function written(path, content) {
  if (!existsSync(path)) writeFileSync(path, content());
  return path;
}

export const packed = (path) => written(`${path}.zip`, () => zipSync({ [basename(path)]: readFileSync(path) }));

export function workbook(path) {
  const cell = (text) =>
    Number.isNaN(Number(text)) ? `<c t="inlineStr"><is><t>${text}</t></is></c>` : `<c><v>${text}</v></c>`;
  const row = (line, index) => `<row r="${index + 1}">${line.split(",").map(cell).join("")}</row>`;
  const link = (kind, target) =>
    `<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}" Target="${target}"/></Relationships>`;
  return written(`${path}.xlsx`, () => {
    const parts = {
      "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
      "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
      "xl/workbook.xml":
        '<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="Sheet1" sheetId="1" r:id="r1"/></sheets></workbook>',
      "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${readFileSync(path, "utf8").trim().split("\n").map(row).join("")}</sheetData></worksheet>`,
    };
    return zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])));
  });
}

const rowsOf = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));

export function openDocument(path) {
  const cell = (text) =>
    Number.isNaN(Number(text))
      ? `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`
      : `<table:table-cell office:value-type="float" office:value="${text}"/>`;
  const row = (cells) => `<table:table-row>${cells.map(cell).join("")}</table:table-row>`;
  return written(`${path}.ods`, () =>
    zipSync({
      mimetype: strToU8("application/vnd.oasis.opendocument.spreadsheet"),
      "META-INF/manifest.xml": strToU8("<manifest:manifest/>"),
      "content.xml": strToU8(`<table:table table:name="Sheet1">${rowsOf(path).map(row).join("")}</table:table>`),
    }),
  );
}

/** Rows as ccxt saves them, or as objects under a key. */
export function json(path, shape) {
  return written(`${path}.${shape}.json`, () => {
    const [header, ...rows] = rowsOf(path);
    const arrays = rows.map(([time, ...numbers]) => [Date.parse(`${time}Z`), ...numbers.map(Number)]);
    const object = (cells) => Object.fromEntries(header.map((name, column) => [name, cells[column]]));
    return JSON.stringify(shape === "arrays" ? arrays : { results: arrays.map(object) });
  });
}

/** One for each close of a price file, three seconds apart, in Binance's columns. */
export function trades(path) {
  const line = (cells, id) => `${3e9 + id},${cells[4]},${cells[5] / 100},${cells[5]},${17e11 + id * 3000},True,True\n`;
  return written(`${path}.trades.csv`, () => rowsOf(path).slice(1).map(line).join(""));
}

/** Sixty bars of each. */
export function sideBySide(symbols) {
  const line = ([time, ...cells], row) => {
    const own = (_, symbol) => cells.slice(0, 4).map((cell) => (row ? cell : `S${symbol}.${cell}`));
    return `${[time, ...Array.from({ length: symbols }, own).flat()].join(",")}\n`;
  };
  return written(`${priceFile(60)}.${symbols}.csv`, () => rowsOf(priceFile(60)).map(line).join(""));
}

const pick = (words, number) => words[(Math.imul(number + 1, 0x9e3779b1) >>> 8) % words.length];

function dated(name, header, bars, every, cells) {
  const line = (_, index) => `${timeOf(index * every + 1)},${cells(index)}\n`;
  return written(
    join(dirname(priceFile(1)), `${name}-${bars}.csv`),
    () => `${header}\n${Array.from({ length: bars / every }, line).join("")}`,
  );
}

export function headlines(bars) {
  const events = [
    "profit beats forecasts",
    "shares tumble on a warning",
    "annual meeting is held",
    "sales are not weak",
  ];
  return dated(
    "headlines",
    "Date,Source,Headline",
    bars,
    10,
    (index) => `Source ${index % 60},Company ${index} says ${pick(events, index)}`,
  );
}

export function ratings(bars) {
  return dated(
    "ratings",
    "Date,Firm,Grade",
    bars,
    50,
    (index) => `Firm ${index % 200},${pick(["Buy", "Hold", "Sell"], index)}`,
  );
}
