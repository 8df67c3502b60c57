// Talks to `git okstra mcp` through an official client of the Model Context Protocol.
//
//   node mcp_client.js handshake|stateless [TOOL ARGUMENTS]...
//
// It prints a line of JSON for each call, in order. The "tool" `list` is `tools/list`. A call whose
// arguments have `cancel_at` is cancelled once that file exists, and `until_gone` waits for the end
// of the process whose id is in that file.
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

const identity = { name: 'scenario', version: '1' };

const clients = {
  handshake() {
    const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
    const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
    const client = new Client(identity);
    const call = (params, options) => client.callTool(params, undefined, options);
    return { client, call, Transport: StdioClientTransport };
  },
  stateless() {
    const { Client } = require('@modelcontextprotocol/client');
    const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');
    const client = new Client(identity, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
    const call = (params, options) => client.callTool(params, options);
    return { client, call, Transport: StdioClientTransport };
  },
};

async function until(condition) {
  while (!condition()) await sleep(20);
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function answer({ client, call }, name, { cancel_at: mark, ...given }) {
  if (name === 'list') return client.listTools();
  if (name === 'until_gone') {
    await until(() => !isRunning(Number(fs.readFileSync(given.file, 'utf8'))));
    return {};
  }
  const progress = [];
  const stop = new AbortController();
  if (mark) until(() => fs.existsSync(mark)).then(() => stop.abort());
  const options = { signal: stop.signal, onprogress: ({ message }) => progress.push(message) };
  try {
    return { ...(await call({ name, arguments: given }, options)), progress };
  } catch (error) {
    return { rejected: stop.signal.aborted ? 'cancelled' : error.message };
  }
}

async function main([kind, ...words]) {
  const session = clients[kind]();
  await session.client.connect(
    new session.Transport({ command: 'git', args: ['okstra', 'mcp'], env: process.env }));
  for (let at = 0; at < words.length; at += 2) {
    console.log(JSON.stringify(await answer(session, words[at], JSON.parse(words[at + 1]))));
  }
  await session.client.close();
}

main(process.argv.slice(2));
