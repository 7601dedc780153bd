import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { after, test } from "node:test";
import { program, serve } from "./harness.js";

const { url, stop } = await serve("tavern");
after(stop);
const { hostname, port } = new URL(url);

async function send(path, headers = {}, body) {
  const options = { hostname, port, path, method: body ? "POST" : "GET", headers: { "content-type": "application/json", ...headers }, agent: false };
  const [response] = await once(request(options).end(body), "response");
  return { status: response.statusCode, text: (await response.toArray()).join("") };
}

test("it listens on loopback, and answers only its own page", async () => {
  assert.equal(hostname, "127.0.0.1");
  const step = '{"command":"step"}';
  for (const headers of [{ host: `other.invalid:${port}` }, { origin: "http://other.invalid" }, { origin: "null" }]) {
    assert.equal((await send("/api", headers, step)).status, 403);
  }
  assert.equal((await send("/api", { "content-type": "text/plain" }, step)).status, 415);
  assert.equal(JSON.parse((await send("/api", { origin: url.slice(0, -1) }, '{"query":"state"}')).text).ok.step, 0);
});

test("it refuses what is too large or makes no sense, and goes on", async () => {
  assert.equal((await send("/api", {}, " ".repeat(65_537))).status, 413);
  for (const body of ["{", "7", '{"query":"nothing"}', "[".repeat(5000)]) {
    assert.equal(JSON.parse((await send("/api", {}, body)).text).error, "request");
  }
  assert.equal((await send("/")).status, 200);
});

test("it serves no file from outside the world", async () => {
  for (const path of ["/package.json", "/../package.json", "/%2e%2e/inspector/package.json"]) assert.equal((await send(path)).status, 404);
  const { text } = await send("/api", {}, JSON.stringify({ inspector: "source", file: "package.json", line: 1 }));
  assert.match(JSON.parse(text).message, /not a file of this world/);
});

test("a busy port gets a clear message", () => {
  const { status, stderr } = spawnSync(program, ["inspect", "tavern", "--no-open", "--port", port], { encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`port ${port} is busy`));
});
