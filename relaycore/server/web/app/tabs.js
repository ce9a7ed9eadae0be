// The two tabs that several skills share. A skill may also define one of its own.
import { t } from "../translate.js";

/** @import { Tab } from "./types.js" */

/** @type {Tab} */
export const HOME = {
  id: "messages",
  title: t("Messages"),
  order: 10,
  icon: "M3 4h18v13H10l-5 4v-4H3zM8 9h8M8 12.5h5",
};

/** @type {Tab} */
export const SETTINGS = {
  id: "settings",
  title: t("Settings"),
  order: 90,
  icon: "M3 7h10M19 7h2M3 17h2M11 17h10M13 7a3 3 0 1 0 6 0 3 3 0 1 0-6 0M5 17a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
};
