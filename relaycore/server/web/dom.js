// What every page and card shares.

export const $ = (id) => document.getElementById(id);

/** Builds an element. A string child becomes a text node, so nobody's words can be taken for markup. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    // The content security policy refuses a style attribute, but allows this.
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export function setTheme(theme) {
  document.documentElement.dataset.theme = theme ?? (darkScheme.matches ? "dark" : "light");
}

export function followSystemTheme() {
  setTheme();
  darkScheme.addEventListener("change", () => setTheme());
}

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const withoutCode = (refusal) => refusal.replace(/^[a-z_]+: /, "");
