import { useVirtualizer } from "@tanstack/react-virtual";
import { createElement as h, useRef } from "react";
import { createRoot } from "react-dom/client";

window.state = [];

function List() {
  const box = useRef(null);
  const list = useVirtualizer({ count: 5000, estimateSize: () => 30, getScrollElement: () => box.current });
  const row = ({ index, start }) =>
    h(
      "button",
      { key: index, type: "button", style: { position: "absolute", top: start }, onClick: () => window.state.push(index + 1) },
      `Order ${index + 1}`,
    );
  return h(
    "div",
    { id: "list", ref: box, style: { height: 300, overflow: "auto" } },
    h("div", { style: { height: list.getTotalSize(), position: "relative" } }, list.getVirtualItems().map(row)),
  );
}

createRoot(document.getElementById("app")).render(h(List));
