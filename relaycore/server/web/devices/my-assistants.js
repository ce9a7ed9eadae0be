// The part of the app's Settings tab where any member, an adult or not, ends their own assistants.
import { hubNow } from "../app/hub.js";
import { SETTINGS } from "../app/tabs.js";
import { ask } from "../controls/confirm.js";
import { section, whileBusy } from "../controls/controls.js";
import { moment } from "../controls/time.js";
import { el } from "../dom.js";
import { t } from "../translate.js";
import { change } from "./requests.js";

/** @import { Part, SignIn } from "../app/types.js" */

/** @param {SignIn} assistant */
function assistantTile({ id, label, used_at }) {
  const title = label ?? t("An assistant");
  const disconnect = async () => {
    const question = {
      title: t("Disconnect “{name}”?", { name: title }),
      text: t("It stops working at once."),
      action: t("Disconnect"),
    };
    if (await ask(question)) await change("/board/disconnect", { id }, t("Disconnected."));
  };
  const use = used_at ? t("Last used around {time}.", { time: moment(used_at, hubNow()) }) : t("Not used lately.");
  const button = {
    type: "button",
    class: "danger",
    "aria-label": t("Disconnect {name}", { name: title }),
    click: whileBusy(disconnect),
  };
  return el(
    "div",
    { id: `assistant-${id}`, class: "tile" },
    el("h3", {}, el("bdi", {}, title)),
    el("p", { class: "quiet" }, t("It can read your messages and act as you."), " ", use),
    el("div", { class: "row" }, el("button", button, t("Disconnect"))),
  );
}

/** @type {Part<SignIn[]>} */
export const myAssistants = {
  tab: SETTINGS,
  order: 35,
  draw(signIns) {
    const tiles = signIns.filter(({ kind }) => kind === "agent").map(assistantTile);
    return tiles.length ? section(t("Your assistants"), el("div", { class: "tiles" }, tiles)) : null;
  },
};
