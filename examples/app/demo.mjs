// Starts the example's dev server, asks about it with the `agentui` that the argument names, and prints the answer.
import { spawn } from "node:child_process";

import { question, servePricing } from "./server.mjs";

const call = { tool: "ui_ask", arguments: question(await servePricing()) };
const asking = spawn(process.argv[2], ["ask", "--spec", "-"], { stdio: ["pipe", "inherit", "inherit"] });
asking.stdin.end(JSON.stringify(call));
// The command hears Ctrl-C too, and withdraws its question.
process.on("SIGINT", () => {});
asking.on("exit", (code) => process.exit(code ?? 1));
