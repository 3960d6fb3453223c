import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

function App() {
  const [order, setOrder] = useState({ name: "old", note: "", size: "S", gift: false });
  // Keyed by position, so React gives a deleted row's nodes to the next one.
  const [people, setPeople] = useState(["Ann", "Bob", "Cy"]);
  window.state = { ...order, people };
  const bind = (key, property = "value") => ({
    [property]: order[key],
    onChange: (event) => setOrder({ ...order, [key]: event.target[property] }),
  });
  const row = (person, index) =>
    h(
      "li",
      { key: index },
      person,
      h("button", { type: "button", onClick: () => setPeople(people.filter((p) => p !== person)) }, "Remove"),
    );
  return h(
    "main",
    null,
    h("label", null, "Name", h("input", bind("name"))),
    h("label", null, "Note", h("textarea", bind("note"))),
    h("label", null, "Size", h("select", bind("size"), h("option", null, "S"), h("option", null, "L"))),
    h("label", null, "Gift", h("input", { type: "checkbox", ...bind("gift", "checked") })),
    order.gift && h("label", null, "Greeting", h("input", { onChange: (e) => setOrder({ ...order, greeting: e.target.value }) })),
    h("label", null, "Fixed", h("input", { value: "always", onChange() {} })),
    h("ul", null, people.map(row)),
  );
}

createRoot(document.getElementById("app")).render(h(App));
