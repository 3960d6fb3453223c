// biome-ignore-all lint/suspicious/noGlobalAssign: the driver reads the global
/**
 * Makes the script that WebKit's driver keeps in a page independent of the page's Map and Promise.
 * See Source/WebKit/WebProcess/Automation/WebAutomationSessionProxy.js in WebKit.
 */
// biome-ignore lint/correctness/noUnusedVariables: Go calls it
function repairDriver() {
  /** @type {any} */
  let driver;
  for (const key of Object.getOwnPropertySymbols(window)) {
    if (key.description === "automationSessionProxy") driver = /** @type {any} */ (window)[key];
  }
  const execute = Object.getPrototypeOf(driver)._execute;
  const NativePromise = (async () => {})().constructor;

  // Its maps are for elements, and we hand it none.
  driver._clearStaleNodes = () => {};
  driver._execute = (/** @type {string} */ source, /** @type {unknown[]} */ ...rest) => {
    const theirs = Promise;
    // @ts-expect-error: by its bare name, as the page may have declared a class
    Promise = NativePromise;
    try {
      // The script itself waits until the page has its own again.
      return execute.call(driver, `function (...values) { await null; return (async ${source})(...values) }`, ...rest);
    } finally {
      Promise = theirs;
    }
  };
}
