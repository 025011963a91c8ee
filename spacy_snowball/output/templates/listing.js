"use strict";

// Strings become text nodes, so nothing in the data is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const count = (number) => number.toLocaleString("en");
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator("en", { numeric: true });

// A searchable, sortable table that draws one page at a time. A column is { name, value, draw, numeric, minor }.
function listing(root, { items, columns, pageSize, searchText, detail }) {
  const [search, status, previous, next, head, body] = ["input", ".status", ".previous", ".next", "thead tr", "tbody"]
    .map((selector) => root.querySelector(selector));
  const classes = ({ numeric, minor }) => `${numeric ? "numeric" : ""} ${minor ? "minor" : ""}`;
  let sorted = items;
  let matching = items;
  let first = 0;

  function sort(column, header) {
    const order = header.ariaSort ?? (column.numeric ? "ascending" : "descending");
    const sign = order === "ascending" ? -1 : 1;
    for (const other of head.children) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = column.numeric ? (a, b) => a - b : collator.compare;
    sorted = [...items].sort((a, b) => sign * compare(column.value(a), column.value(b)));
    filter();
  }

  function filter() {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    matching = sorted.filter((item) => words.every((word) => (item.folded ??= fold(searchText(item))).includes(word)));
    show(0);
  }

  function show(start) {
    first = start;
    const page = matching.slice(first, first + pageSize);
    body.replaceChildren(...page.map(line));
    status.textContent = page.length ? `${count(first + 1)}–${count(first + page.length)} of ${count(matching.length)}` : "None";
    previous.disabled = first === 0;
    next.disabled = first + pageSize >= matching.length;
  }

  function line(item) {
    const cells = columns.map((column) =>
      element("td", { className: classes(column), dir: column.numeric ? "ltr" : "auto" }, ...column.draw(item)));
    const row = element("tr", { className: "item", tabIndex: 0, ariaExpanded: "false" }, ...cells);
    function toggle() {
      const isOpen = row.ariaExpanded === "true";
      row.ariaExpanded = String(!isOpen);
      if (isOpen) row.nextSibling.remove();
      else row.after(element("tr", { className: "detail" }, element("td", { colSpan: cells.length }, ...detail(item))));
    }
    row.onclick = () => getSelection().isCollapsed && toggle(); // Selecting a name to copy it is not a click.
    row.onkeydown = (event) => event.key === "Enter" && toggle();
    return row;
  }

  for (const column of columns) {
    const button = element("button", { onclick: () => sort(column, button.parentNode) }, column.name);
    head.append(element("th", { className: classes(column), scope: "col" }, button));
  }
  search.oninput = filter;
  previous.onclick = () => show(first - pageSize);
  next.onclick = () => show(first + pageSize);
  filter();
}
