import ace from "ace-builds";
import { basicSetup, EditorView } from "codemirror";

const app = document.getElementById("app");
const text = Array.from({ length: 400 }, (_, line) => `\tstep(${line})`).join("\n");
window.mirror = new EditorView({
  doc: text,
  parent: app,
  extensions: [basicSetup, EditorView.theme({ "&": { height: "200px" } })],
});
const box = app.appendChild(document.createElement("div"));
box.style.height = "200px";
window.aceEditor = ace.edit(box, { value: text });
