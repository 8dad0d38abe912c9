// The page's words. English is the key of languages.json, so a further language needs only data.

const { preferred = "", languages = {} } = await fetch("languages.json").then((reply) => reply.json()).catch(() => ({}));
const names = new Map([["en", "English"], ...Object.entries(languages).map(([code, { name }]) => [code, name])]);
const code = [localStorage.language ?? "", preferred, ...navigator.languages]
  .map((name) => name.toLowerCase().split(/[-_.]/)[0]).find((each) => names.has(each)) ?? "en";
const words = new Map(Object.entries(languages[code]?.words ?? {}));
const SLOT = /\{([\w-]+)\}/g;

export const say = (english, values = {}) => (words.get(english) ?? english).replace(SLOT, (slot, name) => values[name] ?? slot);

// The routes answer in English, with their values filled in. This finds the sentence again.
export function sayError(detail) {
  if (words.has(detail)) return say(detail);
  for (const english of words.keys()) {
    const pattern = english.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(SLOT, "(.*?)");
    const found = new RegExp(`^${pattern}$`, "s").exec(detail);
    if (found) return say(english, Object.fromEntries([...english.matchAll(SLOT)].map(([, name], at) => [name, found[at + 1]])));
  }
  return detail;
}

// An element inside a sentence is a slot in it, named by its id.
function translate(part) {
  for (const name of ["aria-label", "placeholder"]) {
    if (part.hasAttribute(name)) part.setAttribute(name, say(part.getAttribute(name)));
  }
  const english = [...part.childNodes].map((node) => node.data ?? `{${node.id}}`).join("");
  if (!words.has(english)) return;
  part.replaceChildren(...say(english).split(SLOT).map((piece, at) => (at % 2 ? document.getElementById(piece) : piece)));
}

document.documentElement.lang = languages[code]?.locale ?? "en";
document.querySelectorAll("title, body *").forEach(translate);
const menu = document.getElementById("language");
menu.append(...[...names].map(([each, name]) => new Option(name, each, false, each === code)));
menu.onchange = () => { localStorage.language = menu.value; location.reload(); };
