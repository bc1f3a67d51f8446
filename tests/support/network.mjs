// Two network namespaces of the test's own, joined by one cable: the hub's machine, and a phone.
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { findChromium } from "./browser.mjs";
import { binary } from "./sandbox.mjs";

export const HUB = "192.168.77.1";
export const canMakeNamespaces = spawnSync("unshare", ["--net", "ip", "link"]).status === 0;

export function network(t, box) {
  const ip = (command) => execFileSync("ip", command.split(" "));
  const [desk, phone] = ["desk", "phone"].map((name) => `agentui-${name}-${process.pid}`);
  for (const name of [desk, phone]) {
    ip(`netns add ${name}`);
    t.after(() => ip(`netns delete ${name}`));
  }
  ip(`link add eth0 netns ${desk} type veth peer name eth0 netns ${phone}`);
  for (const [name, address] of [
    [desk, HUB],
    [phone, "192.168.77.2"],
  ]) {
    for (const command of [`address add ${address}/24 dev eth0`, "link set eth0 up", "link set lo up"])
      ip(`-n ${name} ${command}`);
  }
  const wrap = (namespace, program) => {
    const script = join(box.home, `${basename(program)}-in-${namespace}`);
    writeFileSync(script, `#!/bin/sh\nexec ip netns exec ${namespace} "${program}" "$@"\n`, { mode: 0o755 });
    return script;
  };

  /** The status of a request from the phone, or the code of the error that kept it from connecting. */
  function statusFromPhone(port, path, headers = {}) {
    const script = `require("http").get(JSON.parse(process.argv[1]))
      .on("response", (r) => done(r.statusCode)).on("upgrade", () => done(101)).on("error", (e) => done(e.code));
      function done(status) { console.log(String(status)); process.exit(); }`;
    const request = JSON.stringify({ host: HUB, port, path, headers });
    return execFileSync("ip", ["netns", "exec", phone, process.execPath, "-e", script, request], {
      encoding: "utf8",
    }).trim();
  }
  const onDesk = (program) => wrap(desk, program);
  return { bin: onDesk(binary), onDesk, chromium: wrap(phone, findChromium()), statusFromPhone };
}
