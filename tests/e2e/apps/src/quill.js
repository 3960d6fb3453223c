import Quill from "quill";

window.editor = new Quill("#app");
window.editor.setText("old text\n");
