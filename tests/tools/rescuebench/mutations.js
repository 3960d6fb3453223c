// biome-ignore-all lint/correctness/noUnusedVariables: main.go joins this file with its neighbour, and calls into them
// The changes that a trial makes to a page. Each gets the recorded element and
// a seeded random function, and returns false if it does not apply.

const MARK = "data-recorded";
const all = (css, root = document) => [...root.querySelectorAll(css)];
const pick = (items, random) => items[Math.floor(random() * items.length)];
const isShown = (element) => element.getClientRects().length > 0 && getComputedStyle(element).visibility === "visible";

function shuffled(items, random) {
  const order = items.map((item) => [random(), item]);
  return order.sort((a, b) => a[0] - b[0]).map(([, item]) => item);
}

function ancestors(element) {
  const chain = [];
  for (let at = element.parentElement; at && at !== document.documentElement; at = at.parentElement) chain.push(at);
  return chain;
}

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

// A site that renames its classes renames them in its styles too.
function keepHidden() {
  const styles = all("body *").map((element) => {
    const { display, visibility } = getComputedStyle(element);
    return { element, display, visibility };
  });
  for (const { element, display, visibility } of styles) {
    if (display === "none") element.style?.setProperty("display", "none");
    else if (visibility !== "visible") element.style?.setProperty("visibility", visibility);
    else if (display !== "inline") element.style?.setProperty("display", display);
  }
}

function renamer(random) {
  const names = new Map();
  return (list) =>
    list.replace(/\S+/g, (name) => {
      if (!names.has(name)) names.set(name, `x${Math.floor(random() * 2 ** 40).toString(36)}`);
      return names.get(name);
    });
}

function renameMarkup(_, random) {
  keepHidden();
  const rename = renamer(random);
  for (const name of ["class", "id", "for", "form", "list", "aria-labelledby", "aria-describedby", "data-testid"]) {
    for (const element of all(`body [${name}]`)) element.setAttribute(name, rename(element.getAttribute(name)));
  }
}

function addWrappers(target, random) {
  const movable = [target, ...ancestors(target)].filter((at) => !at.matches("body,li,tr,td,th,tbody,thead,tfoot,summary,legend"));
  for (const element of [target, pick(movable, random), pick(movable, random)]) {
    if (!movable.includes(element)) continue;
    const wrapper = make(getComputedStyle(element).display === "block" ? "div" : "span");
    element.replaceWith(wrapper);
    wrapper.append(element);
  }
}

function reorder(target, random) {
  const parent = pick(
    ancestors(target)
      .filter((at) => at.children.length > 1)
      .slice(0, 4),
    random,
  );
  if (!parent) return false;
  const slots = [...parent.children].map((child) => parent.insertBefore(document.createComment(""), child));
  for (const [i, child] of shuffled([...parent.children], random).entries()) slots[i].replaceWith(child);
}

function addNotice(target, random) {
  pick(ancestors(target), random).prepend(make("p", "Scheduled maintenance on Sunday"));
}

function openAnotherRecord(target) {
  history.replaceState(null, "", "/item/456");
  const heading = all("h1").find(isShown);
  if (heading && !heading.contains(target)) heading.replaceChildren("Another record altogether");
}

// The same tag, classes, attributes and name. Only its id and destination differ.
function namesakeOf(target) {
  const copy = target.cloneNode(true);
  for (const element of [copy, ...all("*", copy)]) for (const name of ["id", MARK]) element.removeAttribute(name);
  if (copy.hasAttribute("href")) copy.setAttribute("href", "/somewhere/else");
  const label = target.labels?.[0]?.textContent;
  if (label && !copy.hasAttribute("aria-label")) copy.setAttribute("aria-label", label);
  return copy;
}

// It takes over the element's id and every attribute, under a longer name.
function addImpostor(target) {
  const copy = target.cloneNode(true);
  copy.removeAttribute(MARK);
  copy.removeAttribute("aria-labelledby");
  const name = target.getAttribute("aria-label") ?? target.labels?.[0]?.textContent ?? (target.textContent || target.value);
  copy.setAttribute("aria-label", `${name} account`);
  target.after(copy);
}

function addNamesakeSection(target, random) {
  const section = make("div", make("h2", "Close your account"), make("p", "This cannot be undone."), namesakeOf(target));
  const parents = ancestors(target).filter((at) => at.matches("body,main,div,section,form") && !at.closest("a,label,button"));
  pick(parents, random).append(section);
}

// In the element's own row, or among its own words, a copy would be the element itself by any test.
function addStrayNamesake(target, random) {
  const own = target.closest("tr,li") ?? ancestors(target).find((at) => at.textContent.trim() !== target.textContent.trim());
  const others = all("p,li,td,h2,h3").filter((at) => at.textContent.trim() && !at.contains(target) && !own?.contains(at));
  const host = pick(others.slice(0, 300).filter(isShown), random);
  if (!host) return false;
  host.append(namesakeOf(target));
}

function textNodesBeside(row, target) {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.filter(
    (node) => /\S/.test(node.data) && !target.contains(node) && !node.parentElement.closest("style,select,textarea,label"),
  );
}

// Puts the element in a list of records that each have one like it, before it is recorded.
function makeList(target, random) {
  if (target.labels?.length || target.matches("summary") || target.parentElement.closest("a,label,button")) return false;
  const [outer, row, cell] = pick(
    [
      ["table", "tr", "td"],
      ["ul", "li", "span"],
      ["div", "div", "span"],
      ["div", "div", "h3"],
    ],
    random,
  );
  const names = pick([["Alice", "Bob", "Carol", "Dan"], ["Invoice 1041", "Invoice 1042", "Invoice 1043"], ["Alice"]], random);
  const own = Math.floor(random() * names.length);
  const list = make(outer);
  target.replaceWith(list);
  target.removeAttribute("id");
  for (const [i, name] of names.entries()) {
    const control = i === own ? target : target.cloneNode(true);
    if (i !== own) control.removeAttribute(MARK);
    if (control.hasAttribute("href")) control.setAttribute("href", "#");
    const item = make(row, make(cell, name), make(row === "tr" ? "td" : "span", control));
    item.setAttribute("data-row", "");
    list.append(item);
  }
}

const rowOf = (target) => target.closest("[data-row]");

function addRow(target) {
  const copy = rowOf(target).cloneNode(true);
  copy.querySelector(`[${MARK}]`).removeAttribute(MARK);
  copy.firstChild.textContent = copy.firstChild.textContent.replace(/\d+|^\D+$/, (old) => (/\d/.test(old) ? "1044" : "Erin"));
  rowOf(target).before(copy);
}

function shuffleRows(target, random) {
  const list = rowOf(target).parentElement;
  list.append(...shuffled([...list.children], random));
}

// The element stays, and stands for another record.
function recycleRow(target) {
  const row = target.closest("tr,li");
  const texts = row && !row.querySelector("h1") && row.textContent.length < 300 ? textNodesBeside(row, target) : [];
  if (!texts.length) return false;
  for (const node of texts) node.data = "Another record";
  target.removeAttribute(MARK);
}

const remove = (target) => target.remove();
const removeRow = (target) => rowOf(target).remove();

const CHANGES = [
  { name: "classes and ids renamed", survives: true, steps: [renameMarkup] },
  { name: "wrappers added", survives: true, steps: [addWrappers] },
  { name: "siblings shuffled", survives: true, steps: [reorder] },
  { name: "notice added", survives: true, steps: [addNotice] },
  { name: "renamed, wrapped and shuffled", survives: true, steps: [renameMarkup, reorder, addWrappers] },
  { name: "another page of the pattern, renamed", survives: true, steps: [openAnotherRecord, renameMarkup] },
  {
    name: "look-alike added, with its old markup",
    survives: true,
    steps: [addImpostor, (target) => target.setAttribute("class", "renamed")],
  },
  { name: "namesake added in another section, renamed", survives: true, steps: [addNamesakeSection, renameMarkup] },
  { name: "twin rows added and shuffled, renamed", survives: true, before: makeList, steps: [addRow, shuffleRows, renameMarkup] },
  { name: "removed", survives: false, steps: [remove] },
  { name: "removed, look-alike in its place", survives: false, steps: [addImpostor, remove] },
  { name: "removed, namesake in another section", survives: false, steps: [addNamesakeSection, remove] },
  { name: "removed, namesake in any other text", survives: false, steps: [addStrayNamesake, remove] },
  {
    name: "removed on another page, namesake in another section",
    survives: false,
    steps: [openAnotherRecord, addNamesakeSection, remove],
  },
  { name: "its row replaced by a twin's", survives: false, before: makeList, steps: [addRow, removeRow] },
  { name: "its row recycled", survives: false, steps: [recycleRow] },
];
