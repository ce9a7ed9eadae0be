// Words by which a family can tell its devices apart.
import { HARDWARE } from "../controls/hardware.js";
import { locale, t } from "../translate.js";

/** @import { Device } from "./types.js" */

const HOUR_MS = 3_600_000;

/**
 * "Alex’s iPhone, Safari", or "Display: iPad, Safari".
 * @param {Device} device
 */
export function described({ kind, member, hardware, browser }) {
  const known = HARDWARE[hardware ?? ""];
  if (kind === "agent") return member ? t("{name}’s assistant", { name: member }) : t("The installer’s assistant");
  if (kind === "service") return t("An assistant that each of you can connect");
  const device = known ?? t("device|of an unknown sort");
  const owned = member ? t("{name}’s {device}", { name: member, device }) : t("The installer’s {device}", { device });
  const display = known ? t("Display: {device}", { device }) : t("Display or voice device");
  return [kind === "person" ? owned : display, browser].filter(Boolean).join(", ");
}

/** @param {Device} device */
export const titleOf = (device) => device.label ?? described(device);

/** @param {string} when */
export const dayOf = (when) => new Date(when).toLocaleDateString(locale, { dateStyle: "medium" });

/** @param {Device} device */
export function lastUse({ is_this, connected, used_at }) {
  if (is_this) return t("This device");
  if (connected) return t("Connected now");
  if (!used_at) return t("Not used lately");
  const hours = Math.floor((Date.now() - Date.parse(used_at)) / HOUR_MS);
  if (hours < 1) return t("Used in the last hour");
  if (hours >= 24 * 7) return t("Last used {day}", { day: dayOf(used_at) });
  const words = new Intl.RelativeTimeFormat(locale ?? "en");
  const ago = hours < 24 ? words.format(-hours, "hour") : words.format(-Math.floor(hours / 24), "day");
  return t("Last used {ago}", { ago });
}
