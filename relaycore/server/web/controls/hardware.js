import { t } from "../translate.js";

/**
 * What a family calls each sort of device that `relaycore/server/auth/user_agents.py` tells apart.
 * @type {Record<string, string>}
 */
export const HARDWARE = {
  iphone: "iPhone",
  ipad: "iPad",
  fire_tablet: t("Fire tablet"),
  android_phone: t("Android phone"),
  android_tablet: t("Android tablet"),
  chromebook: t("Chromebook"),
  mac: t("Mac"),
  windows: t("Windows PC"),
  linux: t("Linux computer"),
};
