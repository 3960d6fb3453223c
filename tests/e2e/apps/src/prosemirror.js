import { baseKeymap, toggleMark } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";

const doc = schema.node("doc", null, [schema.node("paragraph", null, [schema.text("old text")])]);
const plugins = [keymap({ ...baseKeymap, "Ctrl-b": toggleMark(schema.marks.strong) })];
window.editor = new EditorView(document.getElementById("app"), {
  state: EditorState.create({ doc, plugins }),
  attributes: { "aria-label": "Body", style: "white-space: pre-wrap" },
});
