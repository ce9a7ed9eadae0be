// An order's proof: a picture of the shop's page as the order left it.
import { callTool, canCallTools, redraw } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Screenshot } from "./types.js" */

/**
 * Each task's picture as a URL, or how the fetching of it stands, by the task's id.
 * @type {Map<string, { url?: string, hasFailed?: boolean }>}
 */
const pictures = new Map();

/** @param {string} taskId */
async function fetchPicture(taskId) {
  pictures.set(taskId, {});
  const found = /** @type {Screenshot | null} */ (
    await callTool("get_task_screenshot", { task_id: taskId }, { isQuiet: true })
  );
  pictures.set(taskId, found ? { url: `data:image/jpeg;base64,${found.jpeg_base64}` } : { hasFailed: true });
  redraw();
}

/** @param {string} url */
const picture = (url) => el("img", { alt: t("The shop’s page, as the order left it"), src: url });

/** @param {string} url */
function enlarge(url) {
  const close = el("button", { autofocus: true, click: () => dialog.close() }, t("Close"));
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { class: "enlarged-proof", "aria-label": t("The shop’s page"), close: () => dialog.remove() },
    el("div", { class: "row" }, el("h2", {}, t("The shop’s page")), close),
    el("div", { tabindex: 0, role: "group", "aria-label": t("Picture") }, picture(url)),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {string} taskId
 * @param {boolean} isWanted Whether to fetch it unasked. It is large, and holds up all else on a slow network.
 */
export function proof(taskId, isWanted) {
  if (!canCallTools()) return null;
  if (isWanted && !pictures.has(taskId)) fetchPicture(taskId);
  const known = pictures.get(taskId);
  const [id, url] = [`proof-${taskId}`, known?.url];
  if (url) {
    const caption = el("span", {}, t("Enlarge"));
    return el("button", { id, class: "proof", click: () => enlarge(url) }, picture(url), caption);
  }
  const isLoading = known !== undefined && !known.hasFailed;
  const click = () => {
    if (!isLoading) fetchPicture(taskId);
    redraw();
  };
  const label = isLoading
    ? t("Loading the picture…")
    : known
      ? t("The picture did not load. Try again")
      : t("Show the shop’s page");
  return el("button", { id, click }, label);
}
