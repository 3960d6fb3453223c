// Reading, copying and showing the body of a request, from any frame.

import { redactBody } from "../secrets/redact.js";
import { hideTypedValues } from "../secrets/typed.js";

/** A larger file or buffer is not read. */
const MAX_READ_BYTES = 1024 * 1024;
const MAX_SHOWN_CHARACTERS = 4096;

/** `instanceof` fails for another frame's objects. @param {unknown} value */
export function classOf(value) {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** @param {number} size */
const bytes = (size) => `(${size} bytes)`;

/** @param {any} body @returns {{text: string, reading?: Promise<string>}} */
export function readBody(body) {
  const kind = classOf(body);
  if (kind === "FormData") {
    const fields = [...body].map(([name, value]) => [
      name,
      typeof value === "string" ? value : `${value.name} ${bytes(value.size)}`,
    ]);
    return { text: `${new URLSearchParams(fields)}` };
  }
  if (kind === "File") return { text: `${body.name} ${bytes(body.size)}` };
  if (kind === "Blob") return { text: bytes(body.size), reading: body.size > MAX_READ_BYTES ? undefined : body.text() };
  if (kind === "ReadableStream") return { text: "(a stream)" };
  if (kind.endsWith("Document")) return { text: new XMLSerializer().serializeToString(body) };
  if (kind !== "ArrayBuffer" && !ArrayBuffer.isView(body)) return { text: `${body ?? ""}` };
  return { text: body.byteLength > MAX_READ_BYTES ? bytes(body.byteLength) : new TextDecoder().decode(body) };
}

/** A copy that the page cannot alter while its request waits. @param {any} body */
export function frozenBody(body) {
  const kind = classOf(body);
  if (kind === "FormData") {
    const copy = new FormData();
    for (const [name, value] of body) copy.append(name, value);
    return copy;
  }
  if (kind === "URLSearchParams") return new URLSearchParams(`${body}`);
  if (kind === "ArrayBuffer") return body.slice(0);
  if (ArrayBuffer.isView(body)) return body.buffer.slice(body.byteOffset, body.byteOffset + body.byteLength);
  if (kind.endsWith("Document")) return body.cloneNode(true);
  return body == null || /^(Blob|File|ReadableStream)$/.test(kind) ? body : `${body}`;
}

/** @param {string} text */
export function shownBody(text) {
  const start = text.slice(0, MAX_SHOWN_CHARACTERS);
  if (/[\0-\b]/.test(start)) return { body: "(binary data)", truncated: true };
  const truncated = start.length < text.length;
  return { body: redactBody(hideTypedValues(start, truncated), truncated), truncated };
}
