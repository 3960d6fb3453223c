// biome-ignore-all lint/correctness/noUnusedVariables: main.go joins this file with its neighbour, and calls into them
// Runs in a page, after mutations.js, and talks to the page runtime as Go does.

const runtime = window[Object.getOwnPropertyNames(window).find((name) => name.startsWith("__safariAgent_"))];
const THRESHOLD = 0.7;

// The runtime is serving the eval that started this script, and serves one call at a time.
const nextTask = () =>
  new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(0);
  });

function send(op, args) {
  const spec = { op, args, id: "bench", owner: "bench", nextRef: 1 };
  const reply = JSON.parse(runtime.call([JSON.stringify(spec), JSON.stringify(location.pathname)]));
  if (reply.error?.code === "internal" || reply.error?.code === "usage") throw new Error(reply.error.message);
  return reply;
}

// The few forms of target that the runtime itself writes.
function targetOf(source) {
  const exact = (quoted) => quoted && { kind: "exact", value: quoted.replace(/\\(.)/g, "$1") };
  const [, role, name] = /^role=([a-z-]+)(?:\[name="(.*)"\])?$/s.exec(source) ?? [];
  const [, testId] = /^testid="(.*)"$/s.exec(source) ?? [];
  if (role) return { source, steps: [{ engine: "role", value: role, text: exact(name) }] };
  return {
    source,
    steps: [testId ? { engine: "testid", text: exact(testId) } : { engine: "css", value: source.replace(/^css=/, "") }],
  };
}

// As an agent would: by its classes where they are unique, else as if by its ref.
function record(target) {
  target.setAttribute(MARK, "");
  const { value, error } = send("remember", { target: targetOf(`[${MARK}]`) });
  if (error) return { error: error.code };
  const css = target.localName + [...target.classList].map((name) => `.${CSS.escape(name)}`).join("");
  return { anchors: value.anchors, selector: target.classList.length && all(css).length === 1 ? css : value.selector };
}

const recognise = ({ anchors, selector }) =>
  send("recognise", { target: targetOf(selector), anchors, threshold: THRESHOLD, rescue: true });

function judge(entry) {
  if (entry.error) return { outcome: "unrecorded", detail: entry.error };
  const { value, error } = recognise(entry);
  if (error) return { outcome: "refused", detail: `${entry.selector}${entry.anchors.twin ? " (a twin)" : ""}: ${error.message}` };
  const chosen = { steps: [{ engine: "ref", value: value.ref.slice(1) }] };
  if (send("get", { what: "attr", target: chosen, name: MARK }).value === "")
    return { outcome: value.selector ? "rescued" : "hit" };
  return { outcome: "wrong", detail: `${entry.selector}: ${JSON.stringify(entry.anchors)}` };
}

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const more = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((more ^ (more >>> 15)) >>> 0) / 2 ** 32;
  };
}

async function runTrials({ seed, count }) {
  const random = seeded(seed);
  const pristine = document.body.cloneNode(true);
  const results = [];
  for (const change of shuffled(CHANGES, random)) {
    if (results.length >= count) break;
    await nextTask();
    history.replaceState(null, "", "/item/123");
    document.body.replaceWith(pristine.cloneNode(true));
    const isLarge = (element) => element.offsetWidth > 0 && element.offsetHeight > 0;
    const controls = all("a[href],button,input,select,textarea").filter((element) => isLarge(element) && isShown(element));
    // Links would otherwise be most of the sample.
    const others = controls.filter((element) => element.localName !== "a");
    const target = pick(others.length && random() < 0.5 ? others : controls, random);
    if (!target) break;
    if (change.before?.(target, random) === false) continue;
    const entry = record(target);
    if (change.steps.some((step) => step(target, random) === false)) continue;
    if (entry.error === "hidden" || (change.survives && !isShown(target))) continue;
    results.push({ change: change.name, survives: change.survives, ...judge(entry) });
  }
  return results;
}

const atXPath = (xpath) => document.evaluate(xpath, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;

async function recordLabelled(xpaths) {
  await nextTask();
  return Object.entries(xpaths).map(([element, xpath]) => {
    const entry = record(atXPath(xpath));
    atXPath(xpath).removeAttribute(MARK);
    return [element, entry];
  });
}

async function findLabelled({ records, xpaths, change }) {
  await nextTask();
  return records.map(([element, entry]) => {
    const target = xpaths[element] && atXPath(xpaths[element]);
    target?.setAttribute(MARK, "");
    const result = { change, survives: Boolean(target), ...judge(entry) };
    target?.removeAttribute(MARK);
    return result;
  });
}

async function timeRescues() {
  const rows = [];
  for (let i = 0; i < 2000; i++)
    rows.push(make("tr", make("td", make("span", `Device ${i}`)), make("td", make("button", "Delete"))));
  const lone = make("button", "Export");
  document.body.append(make("h1", "Devices"), lone, make("table", make("tbody", ...rows)));
  const lines = [];
  for (const [name, target] of [
    ["a lone button", lone],
    ["one of 2,000 twins", rows[1234].querySelector("button")],
  ]) {
    await nextTask();
    target.className = "old";
    const entry = record(target);
    target.className = "new";
    const times = [];
    for (let i = 0; i < 21; i++) {
      await nextTask();
      const started = performance.now();
      recognise(entry);
      times.push(performance.now() - started);
    }
    const first = times[0];
    const median = times.sort((a, b) => a - b)[10];
    lines.push(
      `${name} among ${all("*").length} elements: ${judge(entry).outcome}, median ${median.toFixed(0)} ms, first ${first.toFixed(0)} ms`,
    );
    target.removeAttribute(MARK);
  }
  return lines;
}
