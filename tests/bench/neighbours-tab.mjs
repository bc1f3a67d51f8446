// A tab for `neighbours`: it opens a question, says so once all of it has arrived, and stays.
import WebSocket from "ws";

const [port, id] = process.argv.slice(2);
const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { maxPayload: 0 });
socket.on("open", () => socket.send(JSON.stringify({ watch: id })));
socket.on("message", (data) => data.subarray(0, 11).toString() === '{"snapshot"' && console.log("opened"));
