// Search, filters, sorting, and an address that remembers them. All else works without this.
"use strict";

const form = document.querySelector(".controls");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const MOST_RESULTS = 200;

// Words

// Letters that Unicode does not take apart, and those that writers use for one another.
const PLAIN = {
  ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", ς: "σ",
  "ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "ة": "ه", "\u0901": "\u0902",
};
// Accents, vowel points, Hindi's nukta and what is not seen. Other marks, as in Thai and kana, make another word.
const OPTIONAL = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{scx=Arabic}\p{sc=Hebrew}])\p{Mn}+|[\u093c\u0640\p{DI}]/gu;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;
// These join "the", "and" and "in" to the next word.
const PREFIXED = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

// Every script has its ten digits in a row.
const digit = (code) => (/\p{Nd}/u.test(String.fromCodePoint(code - 1)) ? (digit(code - 1) + 1) % 10 : 0);
const wordsOf = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(OPTIONAL, "")
    .normalize("NFC")
    .replace(/\P{ASCII}/gu, (each) => (/\p{Nd}/u.test(each) ? digit(each.codePointAt(0)) : (PLAIN[each] ?? each)))
    .replace(/(?<=\b\p{L})\.|(?<=\d),(?=\d)/gu, "")
    .replace(/[’‘ʼ`]/g, "'")
    .replace(UNSPACED, " $& ")
    .match(/[\p{L}\p{M}\p{N}]+(?:'\p{L}+)*/gu) ?? [];
const forms = (word) =>
  word.length < 4 ? [word] : [word, word.replace(/'?s$/, ""), word.replace(/(?<=[sxzho])es$/, ""), word.replace(/ies$/, "y")];

function indexed(text) {
  const spelt = text.replace(/[äöü]/gi, "$&e"); // München is also typed Muenchen.
  const written = wordsOf(spelt === text ? text : `${text} ${spelt}`);
  const words = written.flatMap((word) => [word, ...word.split("'").slice(1).filter((part) => part.length > 2)]);
  return { starts: ` ${words.join(" ")}`, forms: new Set(words.flatMap(forms)) };
}

// The words of a run without spaces. A name that the browser does not know falls into letters, which stay together.
const segmenter = Intl.Segmenter && new Intl.Segmenter("und", { granularity: "word" });
function parted(run) {
  const parts = segmenter ? Array.from(segmenter.segment(run), ({ segment }) => segment) : [run];
  return parts.map((part) => (part.length > 1 ? ` ${part} ` : part)).join("").match(/\S+/g);
}

function has(index, word) {
  if (word.match(UNSPACED)) return parted(word).every((part) => index.starts.includes(part));
  if (PREFIXED.test(word)) return index.starts.includes(word.replace(/^\u0627\u0644(?=...)/, ""));
  return index.starts.includes(` ${word}`) || forms(word).some((form) => index.forms.has(form));
}

const matches = (words, index) => words.every((word) => has(index, word));

// A chronicle's page

const texts = new Map();

function filter(choices) {
  const words = wordsOf(choices.get("q"));
  const facets = all("select", form).filter((select) => select.value);
  const entries = all(".entry");
  let offered = 0;
  for (const entry of entries) {
    if (!texts.has(entry)) texts.set(entry, indexed(`${entry.querySelector("a").textContent} ${entry.dataset.words}`));
    const isOffered = !(Number(entry.dataset.rank) > Number(choices.get("top") ?? "all"));
    const hasFacets = facets.every(({ name, value }) => entry.dataset[name]?.split(" ").includes(value));
    offered += isOffered;
    entry.hidden = !(isOffered && hasFacets && matches(words, texts.get(entry)));
  }
  const isNarrowed = words.length + facets.length > 0;
  for (const part of all(".month, .year")) part.hidden = isNarrowed && !part.querySelector(".entry:not([hidden])");
  for (const link of all(".months a, .stacked > a")) {
    const target = document.getElementById(link.hash.slice(1));
    link.toggleAttribute("inert", target.hidden || choices.get("view") === "table");
  }
  for (const mark of all("[data-entry]")) mark.classList.toggle("out", document.getElementById(mark.dataset.entry).hidden);
  const found = entries.filter((entry) => !entry.hidden).length;
  document.querySelector(".found").textContent = isNarrowed ? `Found ${found} of ${offered}.` : "";
}

const rows = all("tbody tr");
const isNumeric = (column) => !["date", "entry", "place"].includes(column);

function sort(order) {
  const headers = all("th");
  const sign = order.startsWith("-") ? -1 : 1;
  const header = headers.find((each) => each.dataset.column === order.replace("-", "")) ?? headers[0];
  for (const each of headers) each.ariaSort = each !== header ? null : sign > 0 ? "ascending" : "descending";
  const value = (row) => {
    const cell = row.cells[header.cellIndex];
    const text = cell.querySelector("time")?.dateTime ?? cell.textContent;
    return isNumeric(header.dataset.column) ? text.replaceAll(",", "") : text;
  };
  const { compare } = new Intl.Collator("en", { numeric: true });
  // What is unknown goes last either way.
  const sorted = rows.map((row) => [value(row), row]).sort(([a], [b]) => !a - !b || sign * compare(a, b));
  document.querySelector("tbody")?.append(...sorted.map(([, row]) => row));
}

function makeSortable(header) {
  const { column } = header.dataset;
  const button = element("button", { type: "button" }, header.textContent);
  button.addEventListener("click", () => {
    const isFalling = header.ariaSort ? header.ariaSort === "ascending" : isNumeric(column) && column !== "rank";
    remember("sort", `${isFalling ? "-" : ""}${column}`);
  });
  header.replaceChildren(button);
}

// The front page

// By date and line, since chronicles share events.
const everything = new Map();

// Each chronicle's search.js calls this.
function addChronicle({ name, heading, entries }) {
  for (const [date, id, rank, text, facts, words, lang, dir = "auto"] of entries) {
    const address = `./${encodeURIComponent(name)}/${date.slice(0, 4)}/events/${encodeURIComponent(id)}.html`;
    const key = `${date} ${text}`;
    if (!everything.has(key)) everything.set(key, { key, date, text, facts, lang, dir, index: indexed(`${text} ${words}`), homes: [] });
    everything.get(key).homes.push({ address, rank, label: `${heading}, No. ${rank}` });
  }
  show();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function searchEverywhere(choices) {
  const words = wordsOf(choices.get("q"));
  for (const index of words.length ? all("data", form) : []) index.replaceWith(element("script", { src: index.value }));
  const found = words.length ? [...everything.values()].filter(({ index }) => matches(words, index)) : [];
  found.sort((a, b) => b.key.localeCompare(a.key));
  const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
  const items = found.slice(0, MOST_RESULTS).map(({ date, text, facts, lang, dir, homes }) => {
    homes.sort((a, b) => a.rank - b.rank || a.label.localeCompare(b.label));
    const links = homes.flatMap(({ address, label }) => [" · ", element("a", { href: address }, label)]);
    const about = element("p", { className: "facts" }, facts, ...links.slice(facts ? 0 : 1));
    const line = [element("a", { href: homes[0].address, dir, ...(lang && { lang }) }, text), about];
    return element("li", {}, element("time", { dateTime: date }, days.format(new Date(date))), element("div", {}, ...line));
  });
  document.querySelector(".results").replaceChildren(...items);
  document.querySelector(".shelves").hidden = words.length > 0;
  const limit = found.length > MOST_RESULTS ? ` These are the latest ${MOST_RESULTS}.` : "";
  document.querySelector(".found").textContent = words.length ? `Found ${found.length} of ${everything.size}.${limit}` : "";
}

// The address holds the choices, and the page follows it.

function show() {
  const given = new URLSearchParams(location.search);
  const { year } = document.body.dataset;
  if (year && /^\d{4}$/.test(given.get("year")) && given.get("year") !== year) {
    return location.replace(`${given.get("year")}/index.html${location.search}${location.hash}`);
  }
  for (const choice of all("[type=radio]", form)) choice.checked = choice.defaultChecked;
  for (const choice of all("[type=radio]", form)) choice.checked ||= choice.value === given.get(choice.name);
  for (const field of all("[type=search], select", form)) {
    const value = given.get(field.name) ?? "";
    // A saved address may name a choice that no entry has any longer.
    if (field.options && ![...field.options].some((each) => each.value === value)) field.add(new Option(value));
    if (field.value !== value) field.value = value;
  }
  (form.matches(".everywhere") ? searchEverywhere : filter)(new FormData(form));
  if (rows.length) sort(given.get("sort") ?? "");
}

function remember(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  if (document.body.dataset.year) address.searchParams.set("year", document.body.dataset.year);
  history.replaceState(null, "", address);
  show();
}

if (form) {
  for (const part of all("[hidden]", form)) part.hidden = false;
  all("th").forEach(makeSortable);
  form.addEventListener("input", ({ target }) => remember(target.name, target.value));
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const event of ["pageshow", "popstate"]) addEventListener(event, show);
  addEventListener("hashchange", () => remember("q", form.elements.q.value));
  show();
}
