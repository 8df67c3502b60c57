// An agent on the official SDK of the Agent Client Protocol, which checks each of okstra's messages
// against the schema. In place of a model it has a script for each role.
//
//   node sdk_agent.mjs INSTALLED FOLDER
//
// It plays FOLDER/<role>, and notes in FOLDER/seen what it was told. A line of a script is one of:
//
//   write FILE TEXT   asks, and then writes
//   sneak FILE TEXT   writes without asking or telling
//   run COMMAND       asks, and then runs it
//   say TEXT          where \n is a newline
//   fail CODE TEXT    answers the prompt with an error
//   wait              works until it is cancelled
//   hang              ignores that too

import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Readable, Writable } from "node:stream";

const [installed, folder] = process.argv.slice(2);
const acp = await import(`${installed}/node_modules/@agentclientprotocol/sdk/dist/v1/stable/acp.js`);

const role = process.env.OKSTRA_ROLE;
const sessionId = "only";
const settings = { model: "small", thought_level: "low" };
const offers = { model: ["small", "large"], thought_level: ["low", "high"] };
const note = (text) => appendFileSync(`${folder}/seen`, `${role}: ${text}\n`);
let cancel;
const cancelled = new Promise((done) => (cancel = done));

const configOptions = () =>
  Object.entries(settings).map(([id, currentValue]) => ({
    id,
    name: id,
    category: id,
    type: "select",
    currentValue,
    options: offers[id].map((value) => ({ value, name: value })),
  }));

const tell = (client, update) => client.notify("session/update", { sessionId, update });

async function useTool(client, toolCall, act) {
  await tell(client, { sessionUpdate: "tool_call", ...toolCall });
  const { toolCallId } = toolCall;
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({
    optionId: kind,
    name: kind,
    kind,
  }));
  const { outcome } = await client.request("session/request_permission", {
    sessionId,
    toolCall: { toolCallId },
    options,
  });
  note(`${outcome.optionId} ${toolCall.title}`);
  const isAllowed = outcome.optionId === "allow_once";
  await tell(client, {
    sessionUpdate: "tool_call_update",
    toolCallId,
    status: isAllowed ? "completed" : "failed",
    content: [{ type: "content", content: { type: "text", text: isAllowed ? act() : "" } }],
  });
}

async function play(client, line, toolCallId) {
  const [action, subject, ...words] = line.split(" ");
  const rest = line.slice(action.length + 1);
  const write = () => writeFileSync(subject, `${words.join(" ")}\n`) ?? "";
  const call = { toolCallId, title: line };
  switch (action) {
    case "write":
      return useTool(client, { ...call, kind: "edit", locations: [{ path: resolve(subject) }] }, write);
    case "sneak":
      return write();
    case "run":
      return useTool(client, { ...call, kind: "execute", rawInput: { command: rest } }, () =>
        String(spawnSync("sh", ["-c", rest]).stdout),
      );
    case "say":
      return tell(client, {
        sessionUpdate: "agent_message_chunk",
        content: { type: "text", text: rest.replaceAll("\\n", "\n") },
      });
    case "fail":
      throw new acp.RequestError(Number(subject), words.join(" "));
    case "wait":
      return cancelled;
    case "hang":
      return new Promise(() => {});
    default:
      throw new Error(`unknown action '${action}'`);
  }
}

async function prompt({ client }) {
  note(`uses ${settings.model} ${settings.thought_level}`);
  const script = readFileSync(`${folder}/${role}`, "utf8").trim().split("\n");
  for (const [number, line] of script.entries()) {
    await play(client, line, `call-${number}`);
  }
  const cost = { amount: 0.25, currency: "USD" };
  await tell(client, { sessionUpdate: "usage_update", used: 1, size: 2, cost });
  return { stopReason: script.at(-1) === "wait" ? "cancelled" : "end_turn" };
}

acp
  .agent({ name: "scripted" })
  .onRequest("initialize", () => ({ protocolVersion: acp.PROTOCOL_VERSION }))
  .onRequest("session/new", () => ({ sessionId, configOptions: configOptions() }))
  .onRequest("session/set_config_option", ({ params }) => {
    settings[params.configId] = params.value;
    return { configOptions: configOptions() };
  })
  .onRequest("session/prompt", prompt)
  .onNotification("session/cancel", () => {
    note("cancelled");
    cancel();
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
