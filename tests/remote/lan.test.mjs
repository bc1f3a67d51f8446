// LAN mode, from a phone at the other end of a cable.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { agent, hubStatus } from "../support/agent.mjs";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { canMakeNamespaces, HUB, network } from "../support/network.mjs";
import { binary, sandbox, until } from "../support/sandbox.mjs";

test(
  "another host needs the token on all three surfaces, and answers with it",
  { skip: !canMakeNamespaces && "needs root and iproute2" },
  async (t) => {
    const box = await sandbox(t);
    const { bin, chromium, statusFromPhone } = network(t, box);
    const claude = await agent(box, { bin });
    const fields = [{ id: "accent", default: "#112233" }];
    const content = {
      kind: "image",
      dataUri: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='30' height='30'/>",
    };
    const { sessionId } = await claude.call("ui_ask", { question: "From the sofa?", fields, content });
    const upgrade = {
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": 13,
      "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
    };
    const surfaces = (query, headers) => [
      statusFromPhone(box.port, `/s/${sessionId}${query}`, headers),
      statusFromPhone(box.port + 1, `/s/${sessionId}${query}`, headers),
      statusFromPhone(box.port, `/ws${query}`, { ...upgrade, ...headers }),
    ];
    assert.deepEqual(surfaces(""), Array(3).fill("ECONNREFUSED"));

    const before = await hubStatus(box);
    const { stderr } = await box.run(["open"], { bin, env: { AGENT_UI_HOST: "lan" } });
    const { pid, lanLink } = await hubStatus(box);
    const token = new URL(lanLink).searchParams.get("token");
    assert.deepEqual([pid, lanLink], [before.pid, `http://${HUB}:${box.port}/?token=${token}`]);
    assert.match(stderr, /LAN mode.*\nWhoever has the link can read every question/);
    assert.ok(!stderr.includes(token));
    assert.ok((await box.run(["status"])).stdout.includes(lanLink));
    assert.match(
      execFileSync("script", ["-qec", `"${binary}" status`, "/dev/null"], { env: box.env, encoding: "utf8" }),
      /█▀▀▀▀▀█/,
    );

    assert.deepEqual(surfaces(""), ["401", "401", "401"]);
    assert.deepEqual(surfaces("", { host: `localhost:${box.port}`, "x-forwarded-for": "127.0.0.1" }), [
      "401",
      "401",
      "401",
    ]);
    assert.deepEqual(surfaces(`?token=${token}`), ["200", "200", "101"]);

    process.env.CHROMIUM = chromium;
    box.defer(closeBrowser);
    // Chromium remarks that it cannot give a plain-HTTP origin a process of its own.
    const page = await openPage(box, lanLink, { allow: /Origin-Agent-Cluster/ });
    await page.getByRole("link", { name: "From the sofa?" }).click();
    await page.getByLabel("Accent hex").fill("#abcdef");
    await page.frameLocator("iframe").getByText("#abcdef").first().waitFor();
    await until(() => page.locator(".image img").evaluate((image) => image.naturalWidth === 30));
    await page.getByRole("button", { name: "Submit" }).click();
    assert.deepEqual((await claude.ending(sessionId)).values, { accent: "#abcdef" });

    await box.run(["stop"]);
    await claude.call("ui_get_state");
    assert.deepEqual(surfaces(`?token=${token}`), Array(3).fill("ECONNREFUSED"));
  },
);
