"use strict";

// Strings become text nodes, so nothing in the data is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

// A click on it goes no further, so it can stand in a row that opens.
const button = (label, act, properties = {}) =>
  element("button", { type: "button", ...properties, onclick: (event) => (event.stopPropagation(), act()) }, label);

const $ = (selector) => document.querySelector(selector);
const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const collator = new Intl.Collator("en", { numeric: true });

// Letters whose stroke is no accent to Unicode, and marks that people type or leave out at will.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", þ: "th", ß: "ss", æ: "ae", œ: "oe", ı: "i", "’": "'", ".": "", ",": " " };
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[łøđðþßæœı’.,]/g, (c) => PLAIN[c]);

// A searchable, sortable table that draws one page at a time. A column is { name, value, draw, numeric, minor }.
function listing(root, { columns, pageSize, identity, searchText, detail, passes = () => true, isStruck = () => false }) {
  const [search, status, narrowed, head, body] = ["[type=search]", ".status", ".narrowed", "thead tr", "tbody"]
    .map((selector) => root.querySelector(selector));
  const classes = ({ numeric, minor }) => `${numeric ? "numeric" : ""} ${minor ? "minor" : ""}`;
  const open = new Set();
  let items = [], sorted = [], matching = [], first = 0, order = null, only = null;
  const lastStart = () => Math.max(Math.ceil(matching.length / pageSize) - 1, 0) * pageSize;
  const targets = { first: () => 0, previous: () => first - pageSize, next: () => first + pageSize, last: lastStart };

  function sortBy(column, header) {
    const sign = (header.ariaSort ?? (column.numeric ? "ascending" : "descending")) === "ascending" ? -1 : 1;
    for (const other of head.children) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = column.numeric ? (a, b) => a - b : collator.compare;
    order = (a, b) => sign * compare(column.value(a), column.value(b));
    setItems(items, 0);
  }

  function setItems(all, start = first) {
    items = all;
    sorted = order ? [...items].sort(order) : items;
    filter(start);
  }

  function filter(start = 0) {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    const hasWords = (item) => words.every((word) => (item.folded ??= fold(searchText(item))).includes(word));
    matching = sorted.filter((item) => passes(item) && (!only || only(item)) && hasWords(item));
    show(start);
  }

  // Keep to the items that pass a test, under a heading that says which those are.
  function narrow(test, ...heading) {
    only = test;
    search.value = "";
    narrowed.hidden = !test;
    narrowed.replaceChildren(...heading, button("Show all", () => narrow(null)));
    filter();
    if (matching.length === 1) open.add(identity(matching[0])), show(0);
    if (test) root.scrollIntoView();
  }

  function show(start) {
    first = Math.min(Math.max(start, 0), lastStart());
    const page = matching.slice(first, first + pageSize);
    body.replaceChildren(...page.flatMap(lines));
    status.textContent = page.length ? `${count(first + 1)}–${count(first + page.length)} of ${count(matching.length)}` : "None";
    for (const [name, target] of Object.entries(targets)) {
      root.querySelector(`.${name}`).disabled = target() < 0 || target() > lastStart() || target() === first;
    }
  }

  function lines(item) {
    const cells = columns.map((column) =>
      element("td", { className: classes(column), dir: column.numeric ? "ltr" : "auto" }, ...column.draw(item)));
    const isOpen = open.has(identity(item));
    const className = isStruck(item) ? "item struck" : "item";
    const row = element("tr", { className, tabIndex: 0, ariaExpanded: String(isOpen) }, ...cells);
    const details = () => element("tr", { className: "detail" }, element("td", { colSpan: cells.length }, ...detail(item)));
    function toggle() {
      const wasOpen = open.delete(identity(item));
      row.ariaExpanded = String(!wasOpen);
      if (wasOpen) return row.nextSibling.remove();
      open.add(identity(item));
      row.after(details());
    }
    row.onclick = () => getSelection().isCollapsed && toggle(); // Selecting a name to copy it is not a click.
    row.onkeydown = (event) => void (event.key === "Enter" && event.target === row && toggle());
    return isOpen ? [row, details()] : [row];
  }

  for (const column of columns) {
    const header = element("th", { className: classes(column), scope: "col" });
    header.append(column.value ? button(column.name, () => sortBy(column, header)) : column.name);
    head.append(header);
  }
  for (const [name, target] of Object.entries(targets)) root.querySelector(`.${name}`).onclick = () => show(target());
  search.oninput = () => filter();
  // After Back, the browser fills the boxes in again, and tells no one.
  addEventListener("pageshow", () => setTimeout(() => filter(first)));
  return { setItems, filter, narrow, redraw: () => show(first), matching: () => matching };
}
