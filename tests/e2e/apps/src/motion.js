import { AnimatePresence, motion } from "motion/react";
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

const steps = ["Name", "City", "Summary"];
const slide = { initial: { opacity: 0, x: 80 }, animate: { opacity: 1, x: 0 }, exit: { opacity: 0, x: -80 } };

// A step is mounted only when the one before it has slid out.
function Wizard() {
  const [at, setAt] = useState(0);
  const [answers, setAnswers] = useState({});
  window.state = { at, ...answers };
  const step = steps[at];
  const question = [
    h("label", { key: "field" }, step, h("input", { onChange: (e) => setAnswers({ ...answers, [step]: e.target.value }) })),
    h("button", { key: "next", type: "button", onClick: () => setAt(at + 1) }, "Next"),
  ];
  const content = step === "Summary" ? `${answers.Name} lives in ${answers.City}` : question;
  return h(AnimatePresence, { mode: "wait", initial: false }, h(motion.div, { key: step, ...slide }, content));
}

createRoot(document.getElementById("app")).render(h(Wizard));
