// The signs by which a page says that more is on its way. They are all that
// shows of a request that began before we came, or that goes through a worker.

import { attr, bodyOf, documentOf, isDocument, isElement, matchesCSS, nativeClosest, rawTextOf } from "../dom/nodes.js";
import { isSeen } from "../dom/sight.js";
import { parentOf, selectIn, treesIn } from "../dom/tree.js";

const LOADING_WORDS = [
  "(still )?loading|fetching|searching|please wait|one moment",
  "(wird |werden )?geladen|lädt|laden|lade|bitte warten|chargement|veuillez patienter|cargando|carregando|a carregar|caricamento",
  "laddar|ładowanie|yükleniyor|загрузка|(正在)?(加载|載入|加載)|読み込み中|読み込んでいます|ロード中|로딩|불러오는 중",
].join("|");
/** "Loading more orders…" is a sign, and "Loading dock 4" is not. */
const TRAILING_OFF = new RegExp(`^(\\p{L}+ ){0,3}(${LOADING_WORDS}).{0,40}(…|\\.\\.\\.?)$`, "iu");
const WHAT_LOADS = "( (more|(the )?next|older|additional)( \\p{L}+){0,2}| en cours| más| mais|中|更多| 중)";
const BARE = new RegExp(`^[^\\p{L}]*((${LOADING_WORDS})${WHAT_LOADS}?|(\\p{L}+ ){1,3}(wird|werden) geladen)[^\\p{L}\\d]*$`, "iu");
/** In any language. In a control or a cell it is a prompt, or was cut short. */
const ONE_WORD_TRAILING_OFF = /^\p{L}{4,}(…|\.\.\.)$/u;
const NO_SIGN = "a, button, label, option, li, th, td:not([colspan]), [role=gridcell], [role=button], [role=combobox]";
const ANYWHERE = new RegExp(LOADING_WORDS, "giu");
const RETRY = /^(retry|try again|erneut versuchen|réessayer|reintentar|tentar novamente|重试|再試行)\W?$/i;
const MAX_SIGN_LENGTH = 70;
const INDICATORS = "[role=progressbar]:not([aria-valuenow]), progress:not([value])";
const DRAWINGS = "[class*=spinner i], [class*=skeleton i], [class*=loader i], [class*=loading i], img, [role=status], [role=img]";
const DRAWING_NAME = /(^|[^a-z])(spinner|skeleton|loader|loading)([^a-z]|$)/i;

/** @param {Element} element */
function isDrawnSign(element) {
  if (/\S/.test(rawTextOf(element)) && !BARE.test(rawTextOf(element).trim())) return false;
  if (matchesCSS(element, "input, button, a") || selectIn(element, "input, button, a").length) return false;
  // A picture that is loaded lazily often has such a class.
  const names = matchesCSS(element, "img") ? ["src", "alt"] : ["class", "aria-label"];
  return names.some((name) => DRAWING_NAME.test(attr(element, name)?.slice(-200) ?? ""));
}

/**
 * The signs that a person sees in the document of an element.
 * @param {Element} element
 * @returns {Map<Element, boolean>} each with whether it is certain: a spinner or the bare word may be a record's status
 */
export function loadingSignsAround(element) {
  const owner = documentOf(element);
  /** @type {Map<Element, boolean>} */
  const signs = new Map();
  for (const tree of treesIn(owner)) {
    for (const { effect, playState } of isElement(tree) ? [] : tree.getAnimations()) {
      const { target } = /** @type {KeyframeEffect} */ (effect);
      const isEndless = playState === "running" && effect?.getTiming().iterations === Infinity;
      if (target && isEndless && !/\S/.test(rawTextOf(target))) signs.set(target, false);
    }
    for (const sign of [...selectIn(tree, INDICATORS), ...selectIn(tree, DRAWINGS).filter(isDrawnSign)]) signs.set(sign, false);
    const texts = owner.createTreeWalker(isDocument(tree) ? bodyOf(tree) : tree, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = rawTextOf(texts.currentNode).trim();
      const holder = text.length <= MAX_SIGN_LENGTH && parentOf(texts.currentNode);
      if (!holder) continue;
      if (TRAILING_OFF.test(text) || BARE.test(text) || (ONE_WORD_TRAILING_OFF.test(text) && !nativeClosest(holder, NO_SIGN)))
        signs.set(holder, TRAILING_OFF.test(text));
    }
    for (const busy of selectIn(tree, "[aria-busy=true]")) signs.set(busy, true);
  }
  for (const sign of signs.keys()) if (!isSeen(sign)) signs.delete(sign);
  return signs;
}

/** Whether a row says anything but that it is loading. @param {string} text */
export function holdsData(text) {
  return /\p{L}{2}/u.test(text.replace(ANYWHERE, "").replace(/(more|next page).*/i, ""));
}

/** How many controls outside its rows offer to load again what has failed. @param {Element} pane */
export function retriesIn(pane) {
  return selectIn(documentOf(pane), "button, a, [role=button]").filter(
    (control) =>
      RETRY.test(rawTextOf(control).trim()) &&
      !nativeClosest(control, "li, td:not([colspan]), [role=gridcell], article") &&
      isSeen(control),
  ).length;
}
