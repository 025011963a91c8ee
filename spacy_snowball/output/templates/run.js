const data = JSON.parse(document.getElementById("data").textContent);
const rows = data.rows.map(([cells, confidence, mentions, round, pattern, parent, sentences]) =>
  ({ cells, confidence, mentions, round, pattern: data.texts[pattern], parent, sentences }));
const patterns = data.patterns.map(([text, learner, confidence, support, rows, sentences]) =>
  ({ text: data.texts[text], learner, confidence, support, rows, sentences }));

const argument = (index, text) => element("mark", { className: `argument-${index % 4}` }, text);
const seedBadge = (row) => row.round === 0 && element("span", { className: "badge", title: "Given by you" }, "seed");

function drawPattern(text) {
  const parts = text.split(/\[([1-9])\]/).map((part, i) => (i % 2 ? argument(part - 1, data.slots[part - 1] ?? "…") : part));
  return element("span", { className: "pattern" }, ...parts);
}

function drawSentence([documentId, confidence, pattern, pieces], withPattern) {
  const words = pieces.map(([text, index]) => (index === null ? text : argument(index, text)));
  const source = [element("span", {}, `Document ${documentId}`), element("span", {}, `Confidence ${confidence.toFixed(2)}`)];
  return element("blockquote", {},
    element("p", { dir: "auto" }, ...words),
    element("p", { className: "source" }, ...source, withPattern && drawPattern(data.texts[pattern])));
}

function drawPath(row) {
  const path = new Set([row]); // Iteration reaches what is added on the way, and a set cannot loop.
  for (const step of path) if (step.parent !== null) path.add(rows[step.parent]);
  const steps = [...path].map((step) => element("li", {},
    element("b", {}, step.cells.join(" · ")),
    seedBadge(step),
    step.round > 0 && element("span", { className: "quiet" }, ` trusted from round ${step.round}`),
    step.round !== 0 && step.pattern && element("p", { className: "quiet" },
      "found by ", drawPattern(step.pattern), step.parent !== null && ", learned from")));
  return path.size > 1 ? [element("h3", {}, "Path back to a seed"), element("ol", { className: "path" }, ...steps)] : [];
}

function rowDetail(row) {
  const shown = row.sentences.length;
  const heading = shown < row.mentions ? `Best ${shown} of ${count(row.mentions)} mentions` : "Evidence";
  return [
    element("h3", {}, shown ? heading : "No mention was accepted"),
    ...row.sentences.map((sentence) => drawSentence(sentence, true)),
    ...drawPath(row),
  ];
}

const number = (name, value, minor) => ({ name, value, minor, numeric: true, draw: (item) => [count(value(item))] });
const confidence = {
  name: "confidence",
  numeric: true,
  value: (item) => item.confidence,
  draw: (item) => [
    element("span", { className: "bar" }, element("span", { style: `width: ${Math.min(item.confidence, 1) * 100}%` })),
    item.confidence.toFixed(2),
  ],
};

listing(document.querySelector("#rows"), {
  items: rows,
  pageSize: 25,
  columns: [
    ...data.columns.map((name, index) => ({
      name: data.slots.length ? argument(index, name) : name,
      value: (row) => row.cells[index],
      draw: (row) => [row.cells[index], index === 0 && seedBadge(row)],
    })),
    confidence,
    number("mentions", (row) => row.mentions, true),
  ],
  searchText: (row) => row.cells.join(" "),
  detail: rowDetail,
});

if (patterns.length) listing(document.querySelector("#patterns"), {
  items: patterns,
  pageSize: 15,
  columns: [
    { name: "pattern", value: (pattern) => pattern.text, draw: (pattern) => [drawPattern(pattern.text)] },
    { name: "learner", value: (pattern) => pattern.learner, draw: (pattern) => [pattern.learner], minor: true },
    confidence,
    number("support", (pattern) => pattern.support, true),
    number("rows", (pattern) => pattern.rows, true),
  ],
  searchText: (pattern) => `${pattern.text} ${pattern.learner}`,
  detail: (pattern) => [
    element("h3", {}, pattern.rows ? "Examples" : "No mention in the table has this as its best pattern"),
    ...pattern.sentences.map((sentence) => drawSentence(sentence, false)),
  ],
});
