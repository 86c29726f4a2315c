// WebKitGTK through its WebDriver server, on a screen of its own. Playwright drives only a WebKit that it has patched.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";

/** WebDriver's names for a reference to an element, and for a key. */
const [ELEMENT, ARROW_RIGHT] = ["element-6066-11e4-a52e-4f735466cecf", "\uE014"];

/** The driver cannot choose a port and tell of it. */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Gives the display's name once it takes clients. */
async function startScreen(program, started) {
  const screen = spawn(program, ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x900x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  started.defer(() => screen.kill());
  for await (const line of screen.stdout.iterator({ destroyOnReturn: false })) return `:${Number(line)}`;
  throw new Error("Xvfb did not start.");
}

/** Gives a function that sends the driver a command. */
async function startDriver(program, variables, started) {
  const port = await freePort();
  const env = { ...process.env, ...variables };
  // In a group of its own, so that a browser which no longer answers ends with it.
  const driver = spawn(program, [`--port=${port}`], { env, stdio: "ignore", detached: true });
  await once(driver, "spawn");
  started.defer(() => driver.exitCode ?? process.kill(-driver.pid));
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  await expect.poll(() => send("GET", "/status").catch(() => {}), "the driver listens").toBeTruthy();
  return send;
}

/**
 * Gives a page as `main-job.js` takes it. Downloads go to `folder`, and `started` gets what has to be ended.
 * `programs` is what `findWebKit` found.
 */
export async function openWebKit(programs, folder, started, { isPrivate = false } = {}) {
  mkdirSync(folder, { recursive: true });
  const display = { DISPLAY: await startScreen(programs.screen, started), GDK_BACKEND: "x11" };
  const send = await startDriver(programs.driver, display, started);
  const args = ["-m", join(import.meta.dirname, "webkit-window.js"), folder, ...(isPrivate ? ["private"] : [])];
  const alwaysMatch = { timeouts: { implicit: 30_000 }, "webkitgtk:browserOptions": { binary: programs.gjs, args } };
  const session = `/session/${(await send("POST", "/session", { capabilities: { alwaysMatch } })).sessionId}`;
  const post = (path, body = {}) => send("POST", session + path, body);
  const onElement = async (selector, action, body) => {
    const element = await post("/element", { using: "css selector", value: selector });
    return post(`/element/${element[ELEMENT]}/${action}`, body);
  };
  return {
    goto: (url) => post("/url", { url }),
    reload: () => post("/refresh"),
    evaluate: (work, ...args) => post("/execute/sync", { script: `return (${work})(...arguments)`, args }),
    click: (selector) => onElement(selector, "click"),
    pressRight: (selector) => onElement(selector, "value", { text: ARROW_RIGHT }),
    choose: (selector, paths) => onElement(selector, "value", { text: paths.join("\n") }),
    screenshot: async (path) => writeFileSync(path, await send("GET", `${session}/screenshot`), "base64"),
    errors: () => readFileSync(join(folder, "errors.txt"), "utf8").split("\n").filter(Boolean),
  };
}
