// Secrets that a page prints as text, found by their labels. Both the label and the
// look of the value must agree, so that a sentence about passwords stays readable.

import { memoize } from "../core/memo.js";
import {
  attr,
  bodyOf,
  createHTML,
  firstElementOf,
  isDocument,
  isElement,
  isText,
  matchesCSS,
  nativeClosest,
  nextSiblingOf,
  rawTextOf,
  rootOf,
  shadowOf,
  styleOf,
  tagOf,
} from "../dom/nodes.js";
import { childrenOf, parentOf, selectIn } from "../dom/tree.js";
import { isInline, OPAQUE_TAGS } from "../dom/visibility.js";
import { columnUnder, isBeforeOtherColumn, valuesInTableAfter } from "./columns.js";
import { holdsValue } from "./cues.js";
import { besideInNextStack, NAMING_ATTRIBUTES, namedBy } from "./named.js";
import { isCardNumber } from "./redact.js";
import { looksRandom } from "./sensitive.js";
import { MIN_ECHO_LENGTH, secretOf } from "./spellings.js";

/** @import { Secret } from "./spellings.js" */
/** Text that is drawn in one line. @typedef {{text: string, nodes: Text[]}} Line */
/** With lead, the word before the node in its line, since markup can split a term. @typedef {{node: Text | Element, lead?: string}} Label */
/** @typedef {"password" | "key" | "code" | "digits" | "phrase"} Kind */

const PASSWORDS =
  "pass(?:word|wd|phrase|code|wort|ord)|(?<=_)pass|pwd|\\bpw|(?:security|secret) answer|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|heslo|lösenord|adgangskode|salasana|jelszó|şifre|пароль|密[码碼]|パスワード|비밀번호";
const KEYS = `secret|token|(?:key|code) (?:manually|instead)|(?:api|access|account|private|signing|encryption|licen[cs]e|master|recovery|setup|stream|auth|app|product|activation|shared|wpa2?|wi-?fi)[ _-]?key|\
geheimnis|api-schlüssel|jeton|clé (?:d'?)?(?:api|secrète|privée)|c[lh]ave (?:de )?(?:api|secreta|privada)|токен|密[钥鑰]|令牌|シークレット|トークン|apiキー`;
const CODES = `(?:recovery|backup|verification|security|one-time|login|sign-in|scratch|2fa|authentication) code|\\b(?:pin|otp|cv[vc]2?)|\
code(?= \\d{4,8} to (?:sign|log|verify))|(?:wiederherstellungs|backup-|sicherheits|verifizierungs|anmelde|einmal)code|codes? de (?:récupération|secours|vérification)|c[óo]digos? de (?:recupera|verifica|respaldo)[a-zçãó]*|\
codic[ei] di (?:recupero|verifica)|(?:verificatie|herstel)code|код подтверждения|резервные коды|\
恢复代?码|验证码|驗證碼|(?:リカバリー?|バックアップ|認証)コード|認証番号|인증 ?(?:번호|코드)`;
/** Bookings and coupons have such codes too, so these are secret only as the six digits of a one-time code. */
const DOUBTFUL_CODES =
  "(?:confirmation|access|your) code|bestätigungscode|code de confirmation|c[óo]digo de confirma[a-zçãó]*|確認コード|确认码";
/** A space in a term stands for any white space, as markup has it. */
const TERMS = `(?:((?:recovery|seed) (?:phrase|words))|(${PASSWORDS})|(${KEYS})|${CODES}|(${DOUBTFUL_CODES}))`
  .replaceAll("[ _-]", "(?: |[_-])")
  .replaceAll(" ", "(?:\\s+)");
const TERM = new RegExp(`${TERMS}s?(?![a-z])`, "gi");
/** For a whole tree's text, where one element's runs into the next. */
const ANY_TERM = new RegExp(`${TERMS.replace(/\\b(?!pw)/g, "")}|\\d{4}\\s*\\d{4}\\s*\\d{4}\\s*\\d{4}`, "i");
/** The rest of a setting's name, as in SECRET_KEY_BASE, unless it makes that a fact about the secret. */
const SETTING_END = `(?:_(?!(?:ur[il]|file|path|dir|ttl|name|id|type|len|min|max|exp|time|life|head|hash|end|reset|polic|count|limit|us[ea]|field))[a-z\\d]+){1,3}(?=["']?\\s*[=:])`;
const VERB = "(?:is(?: now)?|are|ist|lautet|est|es|é|è|(?:has been|was) (?:(?:re)?set|changed) to)(?![a-z])";
/** Whose secret it is, or of what sort, as in "The password for your new account is". */
const QUALIFIER = ` (?:(?:for|of|für|pour|para|per|d[aeou]l?)(?: [^\\s:]*[^\\s:.,;?!]){1,7}?(?<! user(?:name)?)|tempor\\S+?|provis\\S+?)(?= ?:| ${VERB})`;
/** What may follow the term in a label, and the sign that leads to the value. */
const LABEL_END = new RegExp(
  `^(?:${SETTING_END}|[ _-]?(?:key|value)\\b| (?:\\d|(?:re)?(?:created|generated))(?=\\s*$)|${QUALIFIER})?\\s*(?:\\([^)]{0,40}\\))?["']?\\s*(=>|[=:：は是为]|[-–](?= )|${VERB}(?: ?:)?)?\\s*`,
  "i",
);
/** A label's end after which any word is the value. */
const ASSIGNMENT = /^\w*=$/;
/** One with a qualifier, or with a dash for its sign. */
const LOOSE_END = /\w \w|[-–]\s*$/;
/** "Rotate API key" is a commit's title, and its hash follows. "Paid with PIN" is a bank's entry. */
const NO_NAME =
  /^(add|fix|update|remove|rotate|revert|use|delete|change|reset|forgot|public|publishable|page|hash|bump|check|validate|handle|support|allow|store|rename|move|test|merge|refresh \w)|\b(with|without|by|via)$|\b\d+$/i;
const INTRODUCTION = /\b(copy|save|keep|store|here (is|are))\b.* (your|this|these) /i;
/** A placeholder, an assignment, a call, a masked value, an address, a date or an amount. */
const NO_VALUE =
  /^[$%][{<]|^[{<]\D*$|^\w+=[^=]|^\$[a-z_]+\d?$|^[$€£¥]?\d[\d,]*\.\d\d$|^[a-z_.]+[([](["']|\D*$)|[•●*x]{4}|…|REDACTED|^https?:|^[\w.+-]+@[\w-]+\.[a-z.]+$|^\d{4}-\d\d-|^\d\d?-(char|digit|word)|^\d\d?[/.:]\d\d?\b/i;
const STATUS =
  /ed$|^pass|^(optional|unknown|default|hidden|strong|medium|invalid|missing|string|boolean|number|object|never|none|null|true|false)$/i;
const PROSE =
  /^(the|and|not|for|with|from|your?|was|has|are|can(not)?|must|will|should|too|same|see|ask|leave|does|expires|characters|ago)$/;
const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading]";
/** Where the text that a label is about has ended. */
const NEXT_ENTRY = `${HEADINGS},dt,th,label,legend`;
/** A word that may stand between a label and its value. */
const BADGE = /^(required|optional|new|active|unused|available)$/i;
const MAX_NODES = 400;
const MAX_LABEL_WORDS = 3;
/** Fewer words or letters than these can be alike by chance, as in a menu. */
const [MIN_CODES, MIN_CODE_LETTERS] = [4, 32];
/** How many sentences may explain a secret between its label and itself. */
const MAX_SENTENCES = 3;
/** Past this many, the others are withheld only where their labels are. */
const MAX_ECHOED = 200;

/** The values found so far, which the page may repeat elsewhere. @type {Map<string, Secret>} */
export const labelledSecrets = new Map();

/** For each element, the secrets in its own text. @type {(owner: Document) => Map<Element | null, string[]>} */
const findingsOf = memoize(() => new Map());

/** @param {string} value @param {Text[]} nodes that hold it, whole or in parts */
function withhold(value, nodes) {
  for (const node of nodes) {
    const part = node.data.includes(value) ? value : node.data.trim();
    const holder = parentOf(node);
    if (part && value.includes(part)) findingsOf(document).set(holder, [...(findingsOf(document).get(holder) ?? []), part]);
  }
  // A plain word or a short number is a secret only here.
  if (
    value.length >= MIN_ECHO_LENGTH &&
    !/^[A-Za-z][a-z]+$/.test(value) &&
    labelledSecrets.size < MAX_ECHOED &&
    !labelledSecrets.has(value)
  )
    labelledSecrets.set(value, secretOf(value));
}

/**
 * The text after a label, or in an element, up to the next entry.
 * @param {Text | Element} start
 * @param {string} [rest] of the label's own node
 */
function linesFrom(start, rest = "") {
  /** @type {Line[]} */
  const lines = [{ text: "", nodes: [] }];
  let left = MAX_NODES;
  /** @param {Text} node @param {string} text */
  const add = (node, text) => {
    for (const [at, part] of text.split("\n").entries()) {
      if (at) lines.push({ text: "", nodes: [] });
      lines[lines.length - 1].text += part;
      lines[lines.length - 1].nodes.push(node);
    }
  };
  /** @param {Element} element */
  const bound = (element) => (tagOf(element) === "br" || !isInline(styleOf(element))) && lines.push({ text: "", nodes: [] });
  /** @param {Node} node */
  const visit = (node) => {
    if (left-- > 0 && isText(node)) add(node, node.data);
    if (left <= 0 || !isElement(node)) return;
    // A code may be set as a heading, and a list of codes have one of its own.
    const isEntry =
      matchesCSS(node, NEXT_ENTRY) && !(matchesCSS(node, HEADINGS) && /^\S*\d{3}\S*$|^\S{20,}$/.test(rawTextOf(node).trim()));
    if (isEntry && BADGE.test(rawTextOf(node).trim())) return;
    if (node !== start && (isEntry || (holdsValue(node) && attr(node, "type") !== "hidden"))) left = 0;
    // "Copy" and "Copied!" stand between a label and its value.
    const isAside =
      (matchesCSS(node, "a,button,svg") || styleOf(node).display === "none") && !/\d.*[a-z].*\d/i.test(rawTextOf(node));
    if (OPAQUE_TAGS.has(tagOf(node)) || isAside || (matchesCSS(node, "a[href]:not([href='#'])") && node !== start)) return;
    bound(node);
    childrenOf(node).forEach(visit);
    bound(node);
  };
  if (isElement(start)) visit(start);
  else add(start, rest);
  for (let at = /** @type {Node | null} */ (isElement(start) ? null : start); at && left-- > 0; at = parentOf(at)) {
    if (isElement(at) && (matchesCSS(at, "body,nav,li") || (tagOf(at) === "tr" && at.childElementCount > 1))) break;
    if (isElement(at)) bound(at);
    for (let next = nextSiblingOf(at); next && left > 0; next = nextSiblingOf(next)) visit(next);
  }
  return lines;
}

/** @param {string} word @param {Kind} kind */
function isValue(word, kind) {
  if (NO_VALUE.test(word)) return false;
  if (kind === "digits") return /^\d{3}[ -]?\d{3}$/.test(word);
  if (/^\d+$/.test(word)) return word.length >= (kind === "key" ? 12 : kind === "code" ? 3 : 4);
  if (/^[a-z\d]{4,6}(-[a-z\d]{4,6})+$/i.test(word) && new Set(word.split("-").map(({ length }) => length)).size === 1)
    return true;
  if (kind === "key")
    return (
      word.length >= 8 &&
      (looksRandom(word) || /^[A-Z]{16,}$/.test(word) || (/\d/.test(word) && (/[a-z]/.test(word) || word.length >= 12)))
    );
  return word.length >= MIN_ECHO_LENGTH && /^[!-~À-ſ]+$/.test(word) && (/[\d!@#$%^&*]|-.*-/.test(word) || looksRandom(word));
}

/** A password of several words: one that is set as code, or a line of plain words that is no sentence. @param {string} line @param {Text[]} nodes */
function spacedPasswordIn(line, nodes) {
  const code = nodes
    .find((node) => nativeClosest(/** @type {Element} */ (parentOf(node)), ":not(pre) > code,kbd,samp"))
    ?.data.trim();
  if (code?.includes(" ") && line.startsWith(code)) return code;
  const isWords = /^[a-z]{3,}( [a-z]{3,}){3,}$/.test(line);
  return isWords && !line.split(" ").some((word) => PROSE.test(word) || STATUS.test(word)) ? line : undefined;
}

/**
 * Withholds the value that a line starts with.
 * @param {Line} line
 * @param {Kind} kind
 * @param {string} [end] of the label, if that is in the same line
 */
function takeValue({ text, nodes }, kind, end = "") {
  const isAssigned = ASSIGNMENT.test(end);
  // After a loose label, only a value's own look can tell it from prose.
  const isLoose = LOOSE_END.test(end);
  const line = text.trim();
  const groups = /^([a-z\d]{3,6})(?: [a-z\d]{3,6}\b)+/i.exec(line);
  const parts = groups?.[0].split(" ") ?? [];
  const isGrouped =
    groups &&
    parts.every(({ length }) => length === groups[1].length) &&
    (parts.length > 3 || parts.every((part) => /\d/.test(part)));
  const quoted =
    /^["'“]([^"'”]+)/.exec(line)?.[1] ?? (kind === "password" && !isLoose ? spacedPasswordIn(line, nodes) : undefined);
  const word = quoted ?? line.split(isAssigned ? /[\s;"']|&(?=[\w.[\]-]+=)/ : /[\s。、，]/)[0].replace(/[.,;]$/, "");
  const isAlone = quoted || isAssigned || (end.includes(":") ? /^[A-Za-z][a-z]{5,}\.?$/ : /^[a-z]{6,}\.?$/).test(line);
  const isWord =
    kind === "password" &&
    (!isLoose || end.includes(":")) &&
    isAlone &&
    word.length > 3 &&
    !NO_VALUE.test(word) &&
    !STATUS.test(word);
  const value =
    isGrouped && (kind !== "digits" || isValue(groups[0], kind)) ? groups[0] : isWord || isValue(word, kind) ? word : "";
  if (value) withhold(value, nodes);
  return !!value;
}

/** Withholds the lines of a list of codes, or of a phrase. @param {Line[]} lines @param {Kind} kind */
function takeList(lines, kind) {
  /** @param {Line} line */
  const wordsOf = ({ text }) => text.split(/[\s,]+/).filter((word) => word && !/^\d\d?[.)]?$|^\W$/.test(word));
  // Codes of letters alone show by being many, of one length and in one case.
  const words = lines.flatMap(wordsOf);
  const size = words[0]?.length ?? 0;
  /** @param {string} word */
  const isAlike = (word) => word.length === size && /^([a-z\d]{4,}|[A-Z\d]{4,})$/.test(word);
  const isRun = [...words, ""].findIndex((word) => !isAlike(word)) >= Math.max(MIN_CODES, MIN_CODE_LETTERS / size);
  /** @param {string} word */
  const fits = (word) =>
    kind === "phrase" ? /^[\d.]*[a-z]{3,8}$/.test(word) : isValue(word.replace(/\.$/, ""), kind) || (isRun && isAlike(word));
  const end = lines.findIndex((line) => !wordsOf(line).every(fits));
  const list = lines.slice(0, end < 0 ? undefined : end);
  const count = list.flatMap(wordsOf).length;
  if (count < (kind === "phrase" ? 12 : 1)) return false;
  for (const line of list) for (const word of kind === "phrase" ? [line.text.trim()] : wordsOf(line)) withhold(word, line.nodes);
  // The list goes on after a code that is marked as used.
  for (const line of kind === "code" ? lines.slice(list.length) : [])
    for (const word of wordsOf(line)) if (word.length === size && fits(word)) withhold(word, line.nodes);
  return true;
}

/** @param {Line[]} lines those after a label @param {Kind} kind */
function takeNext(lines, kind) {
  const filled = lines.filter(({ text }) => /[\p{L}\d•*]/u.test(text) && !BADGE.test(text.trim()));
  for (const [at, line] of filled.slice(0, MAX_SENTENCES + 1).entries()) {
    if (/code|phrase/.test(kind) && takeList(filled.slice(at), kind)) return;
    // After a sentence, a value stands alone.
    if ((!at || !/^(?!(\w{4} ){3,}\w{4}$).*\S\s+[a-z]{2}.*\s/.test(line.text.trim())) && takeValue(line, kind)) return;
    if (!/(\S+\s+){3}\S|[.!。]\s*$/.test(line.text)) return;
  }
}

/** @param {RegExpMatchArray} term @returns {Kind} */
const kindOf = ([, phrase, password, key, digits]) =>
  phrase ? "phrase" : password ? "password" : key ? "key" : digits ? "digits" : "code";

/** @param {string} before a term @returns {boolean} whether the two can be a thing's name, and no sentence or title */
const canName = (before) => before.trim().split(/\s+/).length <= MAX_LABEL_WORDS && !NO_NAME.test(before.trim());

/** Withholds an element's text if all of it is one value. @param {Element} element @param {Kind} kind */
function takeWhole(element, kind) {
  const lines = linesFrom(element).filter(({ text }) => /\S/.test(text));
  if (kind === "code" || kind === "phrase" || (lines.length === 1 && !/\S\s+\S/.test(lines[0].text))) takeNext(lines, kind);
}

/** @param {Element} element */
function readAttributes(element) {
  for (const name of NAMING_ATTRIBUTES) {
    const text = attr(element, name)?.trim() ?? "";
    const [term] = text.matchAll(TERM);
    if (!term || text === rawTextOf(element).trim()) continue;
    if (name === "aria-label") takeNext(linesFrom(element), kindOf(term));
    // A commit's hash has its message for a title.
    else if (text.endsWith(term[0]) && canName(text.slice(0, term.index)) && !nativeClosest(element, "a,button"))
      takeWhole(element, kindOf(term));
  }
}

/** @param {Text} node @param {string} [lead] */
function readLabels(node, lead = "") {
  const holder = /** @type {Element} */ (parentOf(node));
  const text = lead + node.data;
  for (const term of text.matchAll(TERM)) {
    if (term.index + term[0].length <= lead.length) continue;
    const kind = kindOf(term);
    const before = text
      .slice(Math.max(term.index - 80, 0), term.index)
      .replace(nativeClosest(holder, "pre") ? /.*([.;:,|]\s|\n)/s : /.*[.;:,|]\s/s, "");
    // YAML gives a variable's value on the line after its name.
    const after = text.slice(term.index + term[0].length).replace(/^\n +value:/, ":");
    // As in define('DB_PASSWORD', '…').
    const rest =
      /\( ?["'][A-Z_]*$/.test(before) && /^[A-Z_]+$/.test(term[0])
        ? after.replace(/^(\w*["']),/, "$1:")
        : before.endsWith("--")
          ? after.replace(/^ (?=\S*\d)/, "=")
          : after;
    const isHeading = !!nativeClosest(holder, `${HEADINGS},dt,label,legend,caption`);
    const isName =
      (canName(before) || (isHeading && /^\s*your /i.test(before) && !NO_NAME.test(before.trim()))) &&
      !before.endsWith("=") &&
      !nativeClosest(holder, "a,button");
    const leading = /(\S+) is your (\S+ ){0,2}$/.exec(before)?.[1];
    if (leading && isValue(leading, kind)) withhold(leading, [node]);
    const isIntroduced = INTRODUCTION.test(before) || /^code$/i.test(term[0]);
    const [ownEnd, ownSign] = LABEL_END.exec(rest) ?? [""];
    const isEnded = ownEnd.length === rest.length;
    if (isName && isHeading && (isEnded || /^ for /.test(rest))) {
      for (const cell of valuesInTableAfter(holder)) takeNext(linesFrom(cell), kind);
      if (!isEnded) takeNext(linesFrom(node), kind);
    }
    if (term[0] === "Pin" || !(ownSign || isIntroduced || isEnded || (isName && /^\S*\d/.test(rest.slice(ownEnd.length)))))
      continue;
    const isAlone = isName && isEnded && rawTextOf(holder).trim() === node.data.trim();
    for (const element of isAlone ? namedBy(holder) : []) takeWhole(element, kind);
    const column = isName && isEnded ? (columnUnder(holder) ?? (isAlone ? besideInNextStack(holder) : undefined)) : undefined;
    for (const cell of column?.cells ?? []) takeNext(linesFrom(cell), kind);
    if (column?.isOnlyHeader || (isEnded && !ownSign && isBeforeOtherColumn(holder))) continue;
    const [first, ...others] = linesFrom(node, rest.slice(0, 5000));
    const [end, sign] = LABEL_END.exec(first.text) ?? [""];
    const line = { ...first, text: first.text.slice(end.length) };
    const isTitle =
      term[0] === "pin" || (kind === "key" && NO_NAME.test(before.trim())) || (/[-–]\s*$/.test(end) && /\S\s+\S/.test(line.text));
    if ((isTitle && LOOSE_END.test(end)) || !(sign || isName || isIntroduced)) continue;
    if (ASSIGNMENT.test(end)) takeValue(line, kind, end);
    else if (!/\S/.test(line.text) || BADGE.test(line.text.trim()) || /code|phrase/.test(kind)) takeNext([line, ...others], kind);
    else if (!takeValue(line, kind, end) && isIntroduced) takeNext(others, kind);
  }
}

/** Finds the secrets in a text that is not drawn as the page's own: a field's, a dialog's or a file's. @param {string} text @returns {string[]} */
export function labelledSecretsOf(text) {
  if (!ANY_TERM.test(text)) return [];
  const holder = createHTML("pre");
  holder.textContent = text;
  readLabels(/** @type {Text} */ (holder.firstChild));
  return findingsOf(document).get(holder) ?? [];
}

/** The last word of one node, if a term goes on from it into the next. @param {Text} previous @param {Text} node */
function leadOf(previous, node) {
  if (!/^\s*(code|key|phrase|word)s?\b/i.test(node.data)) return "";
  const lead = `${/\S*(?=\s*$)/.exec(previous.data.slice(-40))?.[0]} `;
  const isSplit = [...(lead + node.data.slice(0, 40)).matchAll(TERM)].some(
    ({ 0: term, index }) => index < lead.length && index + term.length > lead.length,
  );
  return isSplit && blockOf(previous) === blockOf(node) ? lead : "";
}

/** @param {Node} node @returns {Element | null} */
function blockOf(node) {
  const parent = parentOf(node);
  return parent && isInline(styleOf(parent)) ? blockOf(parent) : parent;
}

/** The nodes that speak of a secret. A card's number in four boxes speaks for itself. @param {Document | ShadowRoot} tree */
function labelsIn(tree) {
  const root = isDocument(tree) ? bodyOf(tree) : tree;
  const whole = root ? rawTextOf(root) : "";
  /** @type {Label[]} */
  const labels = NAMING_ATTRIBUTES.flatMap((name) =>
    selectIn(tree, `[${name}]`).filter((at) => !firstElementOf(at) && `${attr(at, name)}`.search(TERM) >= 0),
  ).map((node) => ({ node }));
  if (!ANY_TERM.test(whole)) return labels;
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  /** @type {Text[]} */
  let boxes = [];
  /** @type {Text | undefined} */
  let previous;
  while (texts.nextNode()) {
    const node = /** @type {Text} */ (texts.currentNode);
    const text = node.data.trim();
    if (!text) continue;
    boxes = /^\d{4}$/.test(text) && !matchesCSS(/** @type {Element} */ (parentOf(node)), "td,option") ? [...boxes, node] : [];
    const digits = boxes.length === 4 ? boxes.map(({ data }) => data.trim()).join("") : "";
    if (isCardNumber(digits)) withhold(digits, []);
    const lead = previous ? leadOf(previous, node) : "";
    const holder = (lead || text.search(TERM) >= 0) && parentOf(node);
    if (holder && !OPAQUE_TAGS.has(tagOf(holder))) labels.push({ node, lead });
    previous = node;
  }
  return labels;
}

/** A document's labels are kept until it changes. @type {WeakMap<Node, {labels: Label[], watcher: MutationObserver}>} */
const indexes = new WeakMap();

/** @param {Document} owner */
function indexedLabelsIn(owner) {
  const index = indexes.get(owner);
  if (index && !index.watcher.takeRecords().length) return index.labels;
  index?.watcher.disconnect();
  const watcher = new MutationObserver(() => {
    watcher.disconnect();
    indexes.delete(owner);
  });
  watcher.observe(owner, { subtree: true, childList: true, characterData: true, attributeFilter: NAMING_ATTRIBUTES });
  const labels = labelsIn(owner);
  indexes.set(owner, { labels, watcher });
  return labels;
}

/** Reads the labels of a tree and of those around it. @type {(tree: Document | ShadowRoot) => Map<Element | null, string[]>} */
const search = memoize((tree) => {
  if (isElement(tree)) return findingsOf(document); // it is not in the page
  if (!isDocument(tree)) search(rootOf(tree.host));
  for (const { node, lead } of isDocument(tree) ? indexedLabelsIn(tree) : labelsIn(tree)) {
    if (isText(node)) readLabels(node, lead);
    else readAttributes(node);
  }
  return findingsOf(document);
});

/** The secrets in an element's own text. Asking also finds all the others of its tree. @param {Element} element */
export function labelledSecretsIn(element) {
  return search(shadowOf(element) ?? rootOf(element)).get(element);
}
