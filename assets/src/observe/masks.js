// What a picture of the page must not show.

import { fieldValueOf } from "../aria/controls.js";
import { pageBoxesOf, pageBoxOf } from "../dom/geometry.js";
import { attr, documentOf, isText, tagOf } from "../dom/nodes.js";
import { ancestorsOf, parentOf, selectDeep, treesIn } from "../dom/tree.js";
import { isVisible, OPAQUE_TAGS } from "../dom/visibility.js";
import { isForeignFrame, mayShowDeniedSite } from "../gate/embedded.js";
import { FIELD_SELECTOR } from "../input/form.js";
import { cuesOf, textBefore } from "../secrets/cues.js";
import { echoedSecrets, piecesWithoutSecrets, withoutOwnSecrets, withoutSecrets } from "../secrets/echoes.js";
import { redactText } from "../secrets/redact.js";
import { sensitiveKindOf } from "../secrets/sensitive.js";
import {
  CARD_WORDS,
  ONE_TIME_CODE_WORDS,
  PASSWORD_WORDS,
  PAYMENT_CARD_WORDS,
  plainWords,
  SECURITY_CODE_WORDS,
} from "../secrets/vocabulary.js";

const FRAME_PERMISSIONS = /payment|credentials/;
const FRAME_WORDS = [
  /\b(pay(ments?|pal)?|checkout|billing|3 ds(ecure)?|3 d secure|hosted fields?)\b|^card( element| field| frame)?$|\bexpir/,
  /\b(log ?(in|on)|sign ?(in|on|up)|sso|o?auth(enticat\w+|ori[sz]\w+)?|accounts|appleid|idmsa)\b/,
  /\b(stripe ?(com|element|frame)|braintree\w*|adyen|klarna|squareup|recurly|chargebee|plaid|okta|duosecurity)\b/,
  /\b(anmeld\w+|zahlung\w*|bezahlen|connexion|paiement|pago|pagamento|iniciar sesion)\b|支付|付款|登录|決済|支払|ログイン/,
  CARD_WORDS,
  PAYMENT_CARD_WORDS,
  SECURITY_CODE_WORDS,
  PASSWORD_WORDS,
  ONE_TIME_CODE_WORDS,
];
/** How many elements around a frame may name it. */
const MAX_WRAPPERS = 3;
/** Longer text before a frame is prose, and no label. */
const MAX_LABEL_LENGTH = 60;

/** Whether another origin's frame asks for a payment or a sign-in. What it holds cannot be seen from here. @param {Element} frame */
function asksForSecrets(frame) {
  if (!isForeignFrame(frame)) return false;
  const { labels, identifiers } = cuesOf(frame);
  const wrappers = ancestorsOf(frame)
    .slice(0, MAX_WRAPPERS)
    .filter((at) => !/^(body|html)$/.test(tagOf(at)));
  const before = textBefore(frame);
  const cues = [
    ...labels,
    ...identifiers,
    (attr(frame, "src") ?? "").split(/[?#]/)[0].slice(0, 300),
    before.length <= MAX_LABEL_LENGTH ? before : "",
    ...[frame, ...wrappers].flatMap((at) => ["id", "class", "aria-label"].map((name) => attr(at, name) ?? "")),
  ];
  const permissions = attr(frame, "allow") ?? attr(frame, "allowpaymentrequest")?.concat("payment") ?? "";
  return FRAME_PERMISSIONS.test(permissions) || cues.map(plainWords).some((cue) => FRAME_WORDS.some((words) => words.test(cue)));
}

/** The stretches of text that a reply would redact. */
function secretRanges() {
  /** @type {{node: Text, holder: Element}[]} */
  const texts = [];
  for (const tree of treesIn(document)) {
    const walker = document.createTreeWalker(tree, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node && isText(node); node = walker.nextNode()) {
      const holder = parentOf(node);
      if (holder && !OPAQUE_TAGS.has(tagOf(holder))) texts.push({ node, holder });
    }
  }
  const pieces = piecesWithoutSecrets(texts.map(({ node, holder }) => withoutOwnSecrets(node.data, holder)));
  return texts.flatMap(({ node, holder }, at) => {
    const shown = /\d{4}|[\w-]{16}|[=@]/.test(pieces[at]) ? redactText(pieces[at]) : pieces[at];
    const { data } = node;
    if (shown === data) return [];
    let [start, end] = [0, data.length];
    while (start < end && data[start] === shown[start]) start++;
    while (end > start && data[end - 1] === shown[shown.length - 1 - data.length + end]) end--;
    const range = documentOf(node).createRange();
    range.setStart(node, start);
    range.setEnd(node, end);
    return { range, holder };
  });
}

/** The boxes to paint over, in the top viewport. */
export function secretBoxes() {
  const ranges = secretRanges();
  const secrets = echoedSecrets();
  const fields = selectDeep(document, `${FIELD_SELECTOR}, [role=textbox]`).filter((field) => {
    const value = fieldValueOf(field);
    return value && (sensitiveKindOf(field) || withoutSecrets(value, secrets) !== value);
  });
  const frames = selectDeep(document, "iframe, frame").filter(asksForSecrets);
  return [
    ...[...fields, ...frames, ...mayShowDeniedSite()].filter(isVisible).map(pageBoxOf),
    ...ranges.flatMap(({ range, holder }) => (isVisible(holder) ? pageBoxesOf(range, holder) : [])),
  ];
}
