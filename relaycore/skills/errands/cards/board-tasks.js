// A task, as the phone app and the Family Board both draw it: an order or a message to the outside, with its approval.
import { actButton, folded, signInHint } from "../../../server/web/controls/controls.js";
import { moment } from "../../../server/web/controls/time.js";
import { el } from "../../../server/web/dom.js";
import { plural, t, tNodes } from "../../../server/web/translate.js";
import { proof } from "./proof.js";

/** @import { TaskSetting, TaskView } from "./types.js" */

/**
 * Each button names the one approval that it was drawn for, and that covers only what its tile shows.
 * @param {TaskView} task
 * @param {TaskSetting} setting
 */
function choices(task, { viewer, isCutOff }) {
  const { id, approval_id, thread_id: thread, order_again_from: shop } = task;
  if (task.may_approve) {
    return [
      actButton(t("Approve"), "approve_action", { approval_id }, { class: "primary", disabled: isCutOff }),
      actButton(t("Decline"), "decline_action", { approval_id }, { disabled: isCutOff }),
    ];
  }
  return [
    task.takeover_url && el("a", { class: "button primary", href: task.takeover_url }, t("Take over")),
    task.may_cancel &&
      viewer.name &&
      actButton(t("Cancel|an errand"), "cancel_task", { task_id: id }, { disabled: isCutOff }),
    shop && actButton(t("Order the list as it is now"), "order_list", { thread, shop }, { disabled: isCutOff }),
  ];
}

/**
 * All are in view for as long as they can be approved or cancelled.
 * @param {TaskView} task
 */
function ordered({ id, items, is_open }) {
  if (!items.length) return null;
  const chips = el(
    "ul",
    { class: "chips" },
    items.map((each) => el("li", { dir: "auto" }, each)),
  );
  return is_open
    ? chips
    : folded(`ordered-${id}`, plural(items.length, "Asked for {count} item", "Asked for {count} items"), chips);
}

/**
 * @param {TaskView} task
 * @param {TaskSetting} setting
 * @param {boolean} wantsProof Whether its picture is fetched unasked.
 */
export function taskCard(task, setting, wantsProof = true) {
  const { id, title, state, requester, asked_by, destination, words, reason, expires_at } = task;
  const { viewer, now, isCutOff } = setting;
  const mayBeGrownUp = !["child", "helper"].includes(viewer.role ?? "") && !viewer.is_signed_in;
  return el(
    "article",
    { id: `task-${id}`, class: `tile task ${state}`, "aria-label": title },
    el("h3", { dir: "auto" }, title),
    el(
      "p",
      { class: "quiet small" },
      t("For {name} · to {destination}", { name: requester, destination }),
      asked_by !== requester && ` · ${t("asked for by {name}", { name: asked_by })}`,
      expires_at && ` · ${t("expires {time}", { time: moment(expires_at, now) })}`,
    ),
    task.is_open && ordered(task),
    words && el("p", { class: "words", dir: "auto" }, words),
    el("p", { class: "standing" }, task.may_approve ? reason : task.status),
    mayBeGrownUp &&
      state === "waiting" &&
      signInHint(setting, t("A grown-up approves in the app on their own phone."), (link) =>
        tNodes("A grown-up approves on the signed-in page: {link}", { link }),
      ),
    mayBeGrownUp &&
      state === "needs_person" &&
      signInHint(setting, t("They take over in the app on their own phone."), (link) =>
        tNodes("They take over on the signed-in page: {link}", { link }),
      ),
    el("div", { class: "row" }, choices(task, setting)),
    isCutOff && task.may_approve && el("p", { class: "quiet small" }, t("You can answer once the hub can be reached.")),
    task.has_screenshot && proof(id, wantsProof),
    !task.is_open && ordered(task),
  );
}
