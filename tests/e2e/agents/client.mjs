// Drives `safari mcp` with the official client. Arguments: the binary, and a page's address.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";

const [command, url] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
const protocolErrors = [];
client.onerror = (error) => protocolErrors.push(error.message);
await client.connect(new StdioClientTransport({ command, args: ["mcp", "--verbose"], env: process.env, stderr: "ignore" }));

const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options);
async function ok(name, args) {
  const result = await call(name, args);
  assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
  return result.content[0].text;
}
async function fails(code, name, args) {
  const result = await call(name, args);
  assert.ok(result.isError, `${name} succeeded`);
  assert.match(result.content[0].text, new RegExp(`error \\(${code}\\)[^]*next: `));
  return result.content[0].text;
}

try {
  const { tools } = await client.listTools();
  const hints = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations ?? {}]));
  assert.ok(hints.snapshot.readOnlyHint && hints.submit.destructiveHint && hints.dialog_accept.destructiveHint);
  for (const name of ["click", "open", "batch", "run", "read", "screenshot"]) assert.ok(!hints[name].readOnlyHint, name);

  await ok("open", { url });
  assert.match(await ok("snapshot", { interactive: true }), /button "Go"/);

  // No value is taken for a flag, and calls sent together run in order.
  const texts = ["--help", "-x", "--session=other", "a 'b' \"c\"\u00e9"];
  await Promise.all(texts.flatMap((text) => [ok("fill", { target: "#a", text }), ok("click", { target: "#b" })]));
  assert.deepEqual(JSON.parse(await ok("eval", { js: "L.splice(0)" })), texts);
  assert.equal(await ok("eval", { text: "1 + 1" }), "2");
  await ok("form_fill", { text: '[{"selector": "#a", "value": "one"}]' });
  await ok("form_fill", { text: [{ selector: "#a", value: "two" }] });
  assert.equal(JSON.parse(await ok("get", { what: "value", target: "#a", name: null, json: true })).value, "two");
  assert.equal(await ok("run", { args: ["is", "visible", "#b"] }), "true");
  assert.match(await ok("run", { args: ["batch"], text: "get title" }), /Test/);

  const picture = await call("screenshot", {});
  assert.equal(Buffer.from(picture.content[1].data, "base64").toString("latin1", 1, 4), "PNG");
  assert.deepEqual(readdirSync(process.env.TMPDIR), []);
  await ok("screenshot", { path: `${process.env.TMPDIR}/kept.png` });
  assert.ok(existsSync(`${process.env.TMPDIR}/kept.png`));

  await fails("usage", "click", {});
  await fails("usage", "click", { target: "#b", typo: 1 });
  await fails("usage", "click", { target: { a: 1 } });
  await fails("usage", "get", { what: "--help" });
  await fails("usage", "get", { what: "attr", name: "id" });
  await fails("usage", "fill", { target: "#a", secret_stdin: true });
  await fails("usage", "run", { args: [] });
  await fails("stale", "eval", { js: "log(1)", origin: "https://bank.example" });

  await assert.rejects(call("secret", { target: "#a", text: "x" }));
  assert.match(await fails("guarded", "run", { args: ["safari", "eval", "log(1)"] }), /the tool eval/);
  await fails("guarded", "run", { args: "dialog accept" });
  await fails("guarded", "run", { args: ["secret", "#a", "--secret-stdin", "--origin", url], text: "x" });
  await fails("guarded", "run", { args: ["mcp"] });
  await fails("guarded", "batch", { text: "click #b\neval log(1)" });
  await fails("sensitive", "run", { args: ["fill", "#a", "--secret-stdin"], text: "x" });
  assert.deepEqual(protocolErrors, []);

  // Were the wait not cancelled, the last call would time out behind it.
  const [running, waiting] = [new AbortController(), new AbortController()];
  const cancelled = [
    call("wait", { target: "#never", timeout: "10m" }, { signal: running.signal }),
    call("click", { target: "#b" }, { signal: waiting.signal }),
  ].map((pending) => assert.rejects(pending));
  await client.ping();
  const last = call("eval", { js: "L" });
  waiting.abort();
  running.abort();
  await Promise.all(cancelled);
  assert.equal((await last).content[0].text, "[]");

  // A host that hears progress and then gives up leaves the work running. The same call takes it up, and so does resume.
  for (const second of ["batch", "resume"]) {
    const job = { text: "click #b\nwait #never --timeout 4s" };
    const impatient = new AbortController();
    // The client's own timeout cancels with this reason, but would race with the first progress.
    const onprogress = () => impatient.abort(new McpError(ErrorCode.RequestTimeout, "Request timed out"));
    await assert.rejects(call("batch", { ...job, keep_going: true }, { onprogress, signal: impatient.signal }), /timed out/);
    assert.match(await fails("partial", second, second === "batch" ? { keep_going: true, ...job } : {}), /1 done, 1 failed/);
    assert.equal(await ok("eval", { js: "L.splice(0).length" }), "1");
  }
} finally {
  await client.close();
}
console.log("all passed");
