// Where the shared controls are being shown: in the phone app, or in a card. Whichever starts fills this in.
import { locale } from "../translate.js";

/** @import { Surface } from "../types.js" */

/** @type {Surface} */
export const surface = {
  isApp: false,
  canCallTools: () => false,
  call: async () => null,
  report() {},
  redraw() {},
  link: (url) => url,
  formats: () => ({ locale }),
};

export const canCallTools = () => surface.canCallTools();
export const redraw = () => surface.redraw();
/** @type {Surface["report"]} */
export const report = (text, options) => surface.report(text, options);
/** @type {Surface["call"]} */
export const callTool = (name, args, options) => surface.call(name, args, options);
