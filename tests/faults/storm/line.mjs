// A tab's connection. Like the page, it keeps each input until the hub replies, and sends it again after reconnecting.
import { existsSync } from "node:fs";
import { join } from "node:path";

import WebSocket from "ws";

import { token } from "../../hooks/support.mjs";

/** `hear` is given every message. */
export function line(box, hear = () => {}, counts = { inputsResent: 0 }) {
  const outbox = new Map();
  /** A tab follows one question at a time, so these take turns. */
  const looks = [];
  let socket, watched, isClosed;
  let tickets = 0;

  const isOpen = () => socket?.readyState === WebSocket.OPEN;
  const send = (message) => isOpen() && socket.send(JSON.stringify(message));

  function connect() {
    if (isClosed) return;
    // Hooks' cards need the token, which the first hub writes.
    if (!existsSync(join(box.data, "token"))) return setTimeout(connect, 50);
    socket = new WebSocket(`ws://127.0.0.1:${box.port}/ws?token=${token(box)}`);
    socket.on("error", () => {}).on("close", () => setTimeout(connect, 50));
    socket.on("message", (data) => receive(JSON.parse(data)));
    socket.on("open", () => {
      if (watched) watch(watched);
      counts.inputsResent += outbox.size;
      for (const { message } of outbox.values()) send(message);
    });
  }

  function receive(message) {
    const { done, refused, snapshot, missing } = message;
    hear(message);
    const { ticket } = done ?? refused ?? {};
    outbox.get(ticket)?.settle(refused?.message);
    outbox.delete(ticket);
    if (looks.length > 0 && looks[0].id === (snapshot?.question ?? missing)?.id) {
      looks.shift().settle(snapshot?.question);
      if (looks.length > 0) watch(looks[0].id);
    }
  }

  const watch = (id) => send({ watch: (watched = id) });

  /** Opens a question, and resolves to it as it stands, or to nothing if there is none. */
  function look(id) {
    if (looks.length === 0) watch(id);
    return new Promise((settle) => looks.push({ id, settle }));
  }

  /** Resolves to the refusal's message, or to nothing once the hub has stored it. */
  function submit(id, input) {
    const message = { input: { id, ticket: ++tickets, input } };
    send(message);
    return new Promise((settle) => outbox.set(tickets, { message, settle }));
  }

  /** False if there was no connection to cut. */
  function cut() {
    const wasOpen = isOpen();
    socket?.terminate();
    return wasOpen;
  }

  connect();
  box.defer(() => ((isClosed = true), cut()));
  return { send, look, submit, cut, isOpen };
}
