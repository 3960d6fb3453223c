/**
 * The steps that selftest takes in its own page, selftest.html.
 * @param {string} spec JSON: the step's name, and its text
 * @param {string} secret
 * @returns {string}
 */
// biome-ignore lint/correctness/noUnusedVariables: Go calls it
function step(spec, secret) {
  /** @type {{name: string, text: string}} */
  const { name, text } = JSON.parse(spec);
  /** @type {Record<string, string> | undefined} */
  const seen = /** @type {any} */ (window).selftest;
  /** @type {{frames: number}} */
  const report = /** @type {any} */ (window).report;
  const field = () => /** @type {HTMLInputElement} */ (document.getElementById("field"));
  /** @type {Record<string, () => unknown>} */
  const steps = {
    ready: () => `${document.readyState} ${location.href}`,
    echo: () => text + secret,
    seen: () => seen?.[text] ?? "unseen",
    repeat: () => "é".repeat(Number(text)),
    go: () => location.assign(text),
    popup: () => Boolean(window.open(text)),
    viewport: () => `${innerWidth} ${innerHeight} ${devicePixelRatio}`,
    report: () =>
      JSON.stringify({ ...report, hidden: document.hidden, painted: performance.getEntriesByType("paint").length > 0 }),
    drawn: () => !document.hidden && report.frames > 0,
    click() {
      const box = field().getBoundingClientRect();
      document.elementFromPoint(box.x + 1, box.y + 1)?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      return (
        innerWidth > 0 && innerHeight > 0 && document.elementFromPoint(box.x + 1, box.y + 1) === field() && seen?.clicked !== ""
      );
    },
    focus: () => field().focus(),
    typed: () => field().value,
    post() {
      const form = Object.assign(document.createElement("form"), { method: "post", action: `outgoing/${text}` });
      let stack = "";
      form.addEventListener("formdata", () => {
        stack ||= new Error().stack ?? "";
        if (seen) seen[text] = String(Number(seen[text] ?? 0) + 1);
        if (text === "stopped") form.remove();
      });
      document.body.append(form);
      form.submit();
      return /^submit@\[native code\]/m.test(stack) ? "named" : "unnamed";
    },
    cancelLoad() {
      /** @type {EventTarget | undefined} */
      const navigation = /** @type {any} */ (window).navigation;
      if (!navigation || !seen) return "absent";
      /** @param {Event} event */
      const cancel = (event) => {
        event.preventDefault();
        seen.cancelled = String(event.defaultPrevented);
      };
      navigation.addEventListener("navigate", cancel, { once: true });
      return location.assign("outgoing/load");
    },
    spin() {
      for (const until = Date.now() + 500; Date.now() < until; );
    },
    confirm() {
      const request = new XMLHttpRequest();
      request.open("GET", "asking", false);
      request.send();
      if (seen) seen.answer = String(confirm(text));
    },
  };
  return String(steps[name]());
}
