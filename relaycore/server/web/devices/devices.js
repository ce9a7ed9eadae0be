// The Devices section of the settings page.
import { ask } from "../controls/confirm.js";
import { choiceBox, entry, textBox, whileBusy } from "../controls/controls.js";
import { $, el } from "../dom.js";
import { t, tNodes } from "../translate.js";
import { showLink, watchDevices } from "./link-dialog.js";
import { dayOf, described, lastUse, titleOf } from "./names.js";
import { change } from "./requests.js";

/** @import { Choice } from "../types.js" */
/** @import { Device, DevicesState, Member } from "./types.js" */

/** @param {Device} device */
async function remove(device) {
  const stops =
    device.kind === "service"
      ? t("It stops working at once, for everybody who has connected it.")
      : t("It stops working at once.");
  const effect = device.is_this ? t("This signs you out here.") : stops;
  const question = { title: t("Remove “{name}”?", { name: titleOf(device) }), text: effect, action: t("Remove") };
  if (await ask(question)) await change("/settings/revoke", { id: device.id }, t("Removed."));
}

/** @param {Device} device */
function deviceRow(device) {
  const { id, label, created_at } = device;
  const name = textBox(`device-name-${id}`, t("Name of this device"), {
    value: label ?? "",
    placeholder: device.kind === "device" ? t("Such as Kitchen") : t("Such as Work phone"),
    required: false,
    maxlength: 40,
  });
  /** @param {string} name The box is emptied as it is sent, so the second half of a double tap brings no name. */
  const rename = async (name) => name === (label ?? "") || change("/settings/label", { id, name }, t("Saved."));
  return el(
    "details",
    { id: `device-${id}`, class: "device" },
    el(
      "summary",
      {},
      el("b", {}, el("bdi", {}, titleOf(device))),
      el("span", { class: "quiet" }, [label && described(device), lastUse(device)].filter(Boolean).join(" · ")),
    ),
    entry(t("Rename"), rename, name),
    el(
      "div",
      { class: "row apart" },
      el("span", { class: "quiet small" }, t("Added {day}", { day: dayOf(created_at) })),
      el("button", { type: "button", class: "danger", click: whileBusy(() => remove(device)) }, t("Remove")),
    ),
  );
}

/** @param {Member} member */
function invitationRow({ id, name }) {
  const withdraw = whileBusy(() =>
    change("/settings/withdraw-links", { id }, t("The link for {name} no longer works.", { name })),
  );
  return el(
    "div",
    { id: `invited-${id}`, class: "row apart" },
    el("p", {}, tNodes("A link for {name} has not been used yet.", { name: el("bdi", {}, name) })),
    el(
      "button",
      { type: "button", "aria-label": t("Cancel the link for {name}", { name }), click: withdraw },
      t("Cancel|a link"),
    ),
  );
}

/** @param {DevicesState["satellites"][number]} satellite */
const satelliteRow = ({ address, state, is_connected }) =>
  el(
    "p",
    {},
    el("b", {}, t("Satellite {address}", { address }), " "),
    el("span", { class: !is_connected && "alert" }, state),
  );

/** @param {NonNullable<DevicesState["assist"]>} assist */
const assistRow = ({ port, is_reached, refused }) =>
  el(
    "p",
    { id: "assist" },
    el("b", {}, "Home Assistant "),
    is_reached
      ? t("has connected.|after Home Assistant")
      : t("has not connected since the hub started. It can use port {port}.|after Home Assistant", {
          port: String(port),
        }),
    " ",
    refused &&
      el(
        "span",
        { class: "alert" },
        t("{address} was turned away, because that address is not allowed.", { address: refused }),
      ),
  );

/** @param {Member[]} members */
function adding(members) {
  const choices = members.map(({ id, name }) => /** @type {Choice} */ ([id, name]));
  const invite = () => {
    const menu = $("invitee", HTMLSelectElement);
    if (menu.value) showLink(t("Invite {name}", { name: menu.selectedOptions[0].text }), menu.value);
    else menu.reportValidity();
  };
  const menu = choiceBox("invitee", t("Whom to invite"), [["", t("Whose phone?")], ...choices]);
  menu.required = true;
  return el(
    "div",
    { id: "add-device" },
    members.length &&
      el("div", { class: "row entry" }, menu, el("button", { type: "button", click: invite }, t("Invite"))),
    el(
      "div",
      { class: "row" },
      el("button", { type: "button", click: () => showLink(t("Pair a display"), "") }, t("Pair a display")),
      el("a", { class: "button", href: "/welcome" }, t("Set up step by step")),
    ),
  );
}

/** @param {DevicesState} state */
export function devices(state) {
  watchDevices(state.devices);
  return [
    ...state.devices.map(deviceRow),
    ...state.satellites.map(satelliteRow),
    ...(state.assist ? [assistRow(state.assist)] : []),
    ...state.members.filter((each) => each.is_invited).map(invitationRow),
    adding(state.members),
  ];
}
