const data = JSON.parse($("#data").textContent);
let rows = [], patterns = [], rowList, patternList;
// What `serve` puts in place of these: a column of buttons, more under a row, and sentences that are fetched.
const hooks = { rowColumn: null, patternColumn: null, rowTools: () => [], patternTools: () => [], isStruck: () => false, fetchSentences: null };

const argument = (index, text) => element("mark", { className: `argument-${index % 4}` }, text);
const slotName = (number) => (data.isRoles ? "…" : data.columns[number - 1] ?? "…");
const badge = (text) => text && element("span", { className: "badge" }, text);
const drawPieces = (pieces) => pieces.map(([text, index]) => (index === null ? text : argument(index, text)));

function drawPattern(text) {
  if (/[←→]/.test(text)) return element("span", { className: "pattern", title: text }, "The grammar of this example");
  const parts = text.split(/\[([1-9])\]/).map((part, i) => (i % 2 ? argument(part - 1, slotName(part)) : part));
  return element("span", { className: "pattern" }, ...parts);
}

const patternLink = (pattern) =>
  button(drawPattern(pattern.text), () => patternList.narrow((other) => other.id === pattern.id, "One pattern"), { className: "link" });
const rowLink = (row) =>
  button(row.cells.join(" · "), () => rowList.narrow((other) => other.id === row.id, "One row"), { className: "link" });

function drawSentence([documentId, confidence, text, reader, pieces], among = []) {
  const pattern = among.find((one) => one.text === text);
  const source = [`Document ${documentId}`, `Confidence ${confidence.toFixed(2)}`, reader !== null && `Reader ${reader.toFixed(2)}`];
  return element("blockquote", {},
    element("p", { dir: "auto" }, ...drawPieces(pieces)),
    element("p", { className: "source" }, ...source.map((part) => part && element("span", {}, part)), pattern && patternLink(pattern)));
}

function drawLesson(pattern, heading) {
  if (!pattern?.taught) return [];
  const { row, sentence } = pattern.taught;
  return [element("h3", {}, heading), element("div", { className: "lesson" },
    element("p", {}, rowLink(row), badge(row.origin)), drawSentence(sentence, [pattern]))];
}

function rowDetail(row) {
  const evidence = element("div", { className: "evidence" });
  function fill(sentences) {
    const shown = sentences.length;
    const heading = shown < row.mentions ? `Best ${shown} of ${count(row.mentions)} mentions` : "Evidence";
    evidence.append(element("h3", {}, shown ? heading : "No mention was accepted"), ...sentences.map((one) => drawSentence(one, row.patterns)));
  }
  const hasMore = row.patterns.length > 1 && row.mentions > (row.sentences?.length ?? 1);
  if (row.sentences) fill(row.sentences);
  else hooks.fetchSentences(row).then((sentences) => fill((row.sentences = sentences)));
  return [
    evidence,
    hasMore && element("h3", {}, "Its patterns"),
    hasMore && element("p", { className: "source" }, ...row.patterns.map(patternLink)),
    ...(row.origin ? [] : drawLesson(row.patterns.find((one) => one.taught), "A row of yours has the same pattern")),
    ...hooks.rowTools(row),
  ];
}

function patternDetail(pattern) {
  const showRows = () => rowList.narrow((row) => row.patterns.some((one) => one.id === pattern.id), "Rows of ", drawPattern(pattern.text));
  return [
    element("p", { className: "actions" }, button(`Show its ${counted(pattern.rows, "row")}`, showRows), ...hooks.patternTools(pattern)),
    pattern.sentences.length && element("h3", {}, "Examples"),
    ...pattern.sentences.map((sentence) => drawSentence(sentence)),
    ...drawLesson(pattern, "A row of yours has it"),
  ];
}

// The arguments and what lies between them, which says more to most people than the pattern does.
function drawExample([, , , , pieces]) {
  const edge = (text, words) => text.split(" ").slice(...words).join(" ");
  const [before, after] = pieces.length > 3 ? ["", ""] : [edge(pieces[0][0], [-5]), edge(pieces.at(-1)[0], [0, 5])];
  return element("span", { className: "example" }, before, ...drawPieces(pieces.slice(1, -1)), after);
}

const number = (name, value) => ({ name, value, numeric: true, draw: (item) => [count(value(item))] });
const confidence = {
  name: "confidence",
  numeric: true,
  value: (item) => item.confidence,
  draw: (item) => [
    element("span", { className: "bar" }, element("span", { style: `width: ${Math.min(item.confidence, 1) * 100}%` })),
    item.confidence.toFixed(2),
  ],
};

function makeLists() {
  const least = $("#least");
  rowList = listing($("#rows"), {
    pageSize: 25,
    columns: [
      ...data.columns.map((name, index) => ({
        name: data.isRoles ? name : argument(index, name),
        value: (row) => row.cells[index],
        draw: (row) => [row.cells[index], index === 0 && badge(row.origin)],
      })),
      confidence,
      { ...number("mentions", (row) => row.mentions), minor: true },
      hooks.rowColumn,
    ].filter(Boolean),
    identity: (row) => row.id,
    searchText: (row) => [...row.cells, ...row.spellings].join(" "),
    passes: (row) => !(row.confidence < least.valueAsNumber),
    isStruck: (row) => hooks.isStruck(row),
    detail: rowDetail,
  });
  least.oninput = () => rowList.filter();
  patternList = listing($("#patterns"), {
    pageSize: 15,
    columns: [
      { name: "pattern", value: (pattern) => pattern.text, draw: (pattern) => [drawPattern(pattern.text), drawExample(pattern.sentences[0] ?? pattern.taught.sentence)] },
      data.isRoles && { name: "role", value: (pattern) => pattern.role, draw: (pattern) => [pattern.role] },
      confidence,
      number("rows", (pattern) => pattern.rows),
      hooks.patternColumn,
    ].filter(Boolean),
    identity: (pattern) => pattern.id,
    searchText: (pattern) => `${drawPattern(pattern.text).textContent} ${pattern.text} ${pattern.role}`,
    isStruck: (pattern) => hooks.isStruck(pattern),
    detail: patternDetail,
  });
}

function showTable(table) {
  patterns = table.patterns.map(([text, role, confidence, rows, sentences, taught]) =>
    ({ id: `${role}\n${text}`, text, role, confidence, rows, sentences, taught }));
  rows = table.rows.map(([cells, confidence, mentions, origin, own, spellings, sentences]) =>
    ({ id: cells.join("\n"), cells, confidence, mentions, origin, patterns: own.map((n) => patterns[n]), spellings, sentences }));
  for (const pattern of patterns) pattern.taught &&= { row: rows[pattern.taught[0]], sentence: pattern.taught[1] };
  // These two were escaped by the templates that made them.
  $("nav").innerHTML = table.totals;
  $("#run").innerHTML = table.run;
  if (!rowList) makeLists();
  rowList.setItems(rows);
  patternList.setItems(patterns);
}

$("#download").onclick = () => {
  // An apostrophe keeps a spreadsheet from running a cell, as in table.csv.
  const cell = (text) => `"${text.replace(/^(?='*(?:[\t\r]|\s*[-+=@]))/, "'").replaceAll('"', '""')}"`;
  const lines = [[...data.columns, "confidence", "mentions"].map(cell)];
  for (const row of rowList.matching()) lines.push([...row.cells.map(cell), row.confidence, row.mentions]);
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
  element("a", { href, download: "rows.csv" }).click();
};
