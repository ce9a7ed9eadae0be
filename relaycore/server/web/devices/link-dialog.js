// Shows a one-time link as a QR code, and says when it has been used.
import { el, messageOf } from "../dom.js";
import { patch } from "../patch.js";
import { t, tNodes } from "../translate.js";
import { described } from "./names.js";
import { post } from "./requests.js";

/** @import { Device, Invitation } from "./types.js" */

/**
 * @typedef {object} Showing
 * @property {string} title
 * @property {string} member The id of the member to sign in, or "" to pair a display.
 * @property {Invitation} [made]
 * @property {string} [note] What came of the last tap.
 * @property {boolean} [isOver] Whether the link could not be made, or has expired.
 */

/** @type {Showing | null} */
let showing = null;
/** @type {Device[]} */
let devices = [];
const dialog = el("dialog", { id: "link", "aria-labelledby": "link-title" });

/**
 * Call it with each new state.
 * @param {Device[]} newer
 */
export function watchDevices(newer) {
  devices = newer;
  draw();
}

/**
 * @param {string} title
 * @param {string} member The id of the member to sign in, or "" to pair a display.
 */
export function showLink(title, member) {
  if (dialog.open) return;
  document.body.append(dialog);
  makeLink({ title, member });
  dialog.showModal();
}

/** @param {Showing} asked */
async function makeLink(asked) {
  /** @param {Partial<Showing>} news */
  const learn = (news) => {
    Object.assign(asked, news);
    draw();
  };
  showing = asked;
  draw();
  try {
    const made = /** @type {Invitation} */ (await post("/settings/link", { id: asked.member }));
    learn({ made });
    setTimeout(() => learn({ isOver: true, note: t("This link has expired.") }), made.lasts_s * 1000);
  } catch (error) {
    learn({ isOver: true, note: messageOf(error) });
  }
}

/** @param {string} note */
function say(note) {
  if (showing) showing.note = note;
  draw();
}

/** @param {string} link */
async function copy(link) {
  try {
    await navigator.clipboard.writeText(link);
    say(t("Copied."));
  } catch {
    getSelection()?.selectAllChildren(dialog.querySelector("#address") ?? dialog);
    say(t("The link is selected. Copy it from there."));
  }
}

/** @param {string} address */
const certificateHelp = (address) =>
  el(
    "details",
    {},
    el("summary", {}, t("If the browser warns about privacy")),
    el(
      "p",
      {},
      t("Your home makes its own certificate, which a new device does not know yet. Go on past the warning."),
    ),
    el(
      "p",
      {},
      tNodes("To be rid of it, open {address} on that device, and install it.", {
        address: el("a", { href: address }, address),
      }),
    ),
    el("p", {}, t("An iPad or iPhone must then trust it, under Settings, General, About, Certificate Trust Settings.")),
  );

/**
 * @param {Invitation} made
 * @param {boolean} isForDisplay
 */
function offer({ link, qr, certificate }, isForDisplay) {
  // Closing the share sheet without sending is reported as an error.
  const share = () => navigator.share({ title: "Family Relay", url: link }).catch(() => {});
  const howTo = isForDisplay
    ? t("Scan this with the tablet’s camera.")
    : t("Scan this with the phone’s camera, or send the link to it.");
  const localOnly = t(
    "This link opens only on this computer, so a phone or tablet cannot use it. Whoever set up Family Relay can let them in: its manual says how, under “Putting it on the counter”.",
  );
  return [
    el("p", { class: !qr && "warning" }, qr ? howTo : localOnly),
    qr && el("img", { id: "qr", src: qr, alt: t("A QR code of the link below") }),
    el("p", { id: "address" }, link),
    el(
      "div",
      { class: "row" },
      qr && "share" in navigator && el("button", { type: "button", click: share }, t("Send link")),
      el("button", { type: "button", click: () => copy(link) }, t("Copy link")),
      isForDisplay && el("a", { class: "button", href: link, target: "_blank" }, t("Use this device")),
    ),
    el(
      "p",
      { class: "quiet small" },
      isForDisplay ? t("It works once, within an hour.") : t("It works once, within two days."),
    ),
    certificate && certificateHelp(certificate),
  ];
}

/**
 * The device that has come in since the link was made, if one has.
 * @param {Showing} showing
 */
const newcomer = ({ member, made }) =>
  devices.find(
    ({ kind, member_id, created_at }) =>
      made &&
      Date.parse(created_at) >= Date.parse(made.made_at) &&
      (member ? kind === "person" && member_id === member : kind === "device"),
  );

/** @param {MouseEvent} event The second half of a double tap, which opened the dialog, must not close it. */
const close = (event) => event.detail < 2 && dialog.close();

function draw() {
  if (!showing) return;
  const { title, member, made, note, isOver } = showing;
  const device = newcomer(showing);
  const waiting = made ? t("Waiting for it to be opened…") : t("Making a link…");
  const outcome = device && `${member ? t("Signed in") : t("Paired")}. ${described(device)}`;
  const again = el("button", { type: "button", click: () => makeLink({ title, member }) }, t("Make a new link"));
  patch(
    dialog,
    el("h2", { id: "link-title" }, title),
    el(
      "div",
      {},
      device ? el("p", { class: "tick", "aria-hidden": "true" }, "✓") : isOver ? again : made && offer(made, !member),
    ),
    el("p", { id: "link-status", role: "status" }, outcome ?? note ?? waiting),
    el("button", { id: "link-close", class: device && "primary", click: close }, device ? t("Done") : t("Close")),
  );
}
