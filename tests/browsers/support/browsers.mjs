// Chromium, Firefox and WebKit, each behind its WebDriver server, on a screen and in a HOME of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { findChromium } from "../../support/browser.mjs";
import { freePortPair, until } from "../../support/sandbox.mjs";
import { Browser, command } from "./webdriver.mjs";

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(":").map((folder) => join(folder, name))).find(existsSync);

const miniBrowser = () =>
  ["/usr/libexec", ...readdirSync("/usr/lib").map((folder) => join("/usr/lib", folder))]
    .flatMap((folder) => ["4.1", "4.0"].map((api) => join(folder, `webkit2gtk-${api}`, "MiniBrowser")))
    .find(existsSync);

const BROWSERS = {
  chromium: (port) => ({
    driver: ["chromedriver", `--port=${port}`],
    capabilities: {
      "goog:chromeOptions": {
        binary: findChromium(),
        args: [
          "--no-sandbox",
          "--disable-component-update",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ],
      },
    },
  }),
  firefox: (port) => ({
    driver: ["geckodriver", `--port=${port}`],
    capabilities: {
      "moz:firefoxOptions": { binary: onPath("firefox-esr", "firefox"), prefs: { "network.dns.disabled": true } },
    },
  }),
  webkit: (port) => ({
    driver: ["WebKitWebDriver", `--port=${port}`],
    capabilities: { "webkitgtk:browserOptions": { binary: miniBrowser(), args: ["--automation"] } },
  }),
};

/** `AGENTUI_BROWSERS` names some of them, with spaces between. */
export const NAMES = process.env.AGENTUI_BROWSERS?.match(/\S+/g) ?? Object.keys(BROWSERS);

/** Starts a browser that lasts as long as the test `t`. */
export async function launch(t, name) {
  if (!BROWSERS[name]) throw new Error(`${name} is not one of ${Object.keys(BROWSERS).join(", ")}`);
  const home = mkdtempSync(join(tmpdir(), "agentui-browser-"));
  const children = [];
  t.after(async () => {
    for (const { child, signal } of children.reverse()) {
      if (child.exitCode !== null || child.signalCode !== null) continue;
      process.kill(-child.pid, signal);
      await once(child, "exit");
    }
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  /** In a process group of its own, so that a browser that hangs ends with its driver. */
  async function start([program, ...args], env, signal) {
    const stdio = ["ignore", "ignore", "ignore", "pipe"];
    const child = spawn(program, args, { env: { PATH: process.env.PATH, HOME: home, ...env }, stdio, detached: true });
    await once(child, "spawn");
    children.push({ child, signal });
    return child;
  }

  const screen = await start(["Xvfb", "-displayfd", "3", "-screen", "0", "1400x1000x24"], {}, "SIGTERM");
  const [display] = await once(screen.stdio[3], "data");
  const port = await freePortPair();
  const { driver, capabilities } = BROWSERS[name](port);
  await start(driver, { DISPLAY: `:${Number(display)}`, TMPDIR: home }, "SIGKILL");
  const server = `http://127.0.0.1:${port}`;
  await until(() => command("GET", `${server}/status`).catch(() => {}), `${driver[0]} to listen`);
  const session = await command("POST", `${server}/session`, { capabilities: { alwaysMatch: capabilities } });
  t.diagnostic(`${name} ${session.capabilities.browserVersion}`);
  const browser = new Browser(`${server}/session/${session.sessionId}`);
  await browser.send("POST", "/window/rect", { x: 0, y: 0, width: 1280, height: 900 });
  return browser;
}
