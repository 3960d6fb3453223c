import "bootstrap";
import css from "bootstrap/dist/css/bootstrap.min.css";

window.state = [];
document.getElementById("app").innerHTML = `<style>${css}</style>
  <button data-bs-toggle=modal data-bs-target=#rename>Rename</button>
  <button onclick="state.push('published')">Publish</button>
  <div class="modal fade" id=rename tabindex=-1><div class=modal-dialog><div class=modal-content>
    <label>Title <input id=title></label>
    <button data-bs-dismiss=modal>Done</button>
  </div></div></div>`;
document.addEventListener("shown.bs.modal", () => window.state.push("shown"));
document.addEventListener("hidden.bs.modal", () => window.state.push(`closed with ${document.getElementById("title").value}`));
