// Where a member's receipts and requests are sent, besides the app.
import { SETTINGS } from "../../../server/web/app/tabs.js";
import { act, choiceBox, entry, section } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { Choice } from "../../../server/web/types.js" */
/** @import { Viewer } from "../cards/types.js" */

/** @type {Record<string, string | undefined>} */
const CHANNELS = { sms: t("sms"), imessage: t("imessage"), call: t("call"), email: t("email"), push: t("push") };

/** @param {Viewer} viewer */
function channelChoice({ is_signed_in, channels, chosen_channel, address_faults }) {
  if (!is_signed_in || !channels.length) return null;
  /** @type {Choice[]} */
  const options = [["", t("Nowhere")]];
  for (const each of channels) options.push([each, t("By {channel}", { channel: CHANNELS[each] ?? each })]);
  /** @param {string} channel */
  const choose = (channel) => act("choose_channel", { channel: channel || null });
  return section(
    t("Receipts and requests"),
    ...address_faults.map((fault) => el("p", { class: "alert small" }, fault)),
    entry(t("Choose"), choose, choiceBox("channel", t("Send them"), options, chosen_channel ?? "")),
  );
}

/** @type {Part<Viewer>} */
export const part = { tab: SETTINGS, order: 30, draw: channelChoice };
