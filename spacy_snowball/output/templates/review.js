const POLL_MS = 1500, ANSWERS_SHOWN = 50, CHANGES_SHOWN = 3, SUGGESTIONS = 20;
const TITLES = { row: "Is this row true?", pattern: "Does this wording state the relation?", same: "Are these names of one thing?" };
const given = []; // in this tab, for Undo
let answers = data.answers, version = data.version, question = null, isLearning = false;
let queue = Promise.resolve();

async function call(path, body) {
  const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, posting).catch(() => {
    throw new Error("The server does not answer, so that was not saved. Start it again, and go on.");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

function say(...parts) {
  $("#changes").replaceChildren(...parts.filter(Boolean));
  $("#bar").classList.remove("warning");
}

function complain(error) {
  say(error.message);
  $("#bar").classList.add("warning");
}

// One after another, so that a quick second key cannot answer the same question again.
const inTurn = (act) => (queue = queue.then(act).catch(complain));

const record = (answer) => inTurn(() => send(answer));

async function send(answer) {
  ({ answers } = await call("/answers", answer));
  if (answer.verdict !== "undo") given.push(answer);
  showAnswers();
  say("Saved. Learning again…");
  catchUp();
  await nextQuestion();
}

const isAbout = (kind, subject) => (answer) => answer.kind === kind && answer.subject.join("\n") === subject.join("\n");
const verdictOn = (kind, subject) => answers.find(isAbout(kind, subject))?.verdict;

async function takeBack(answer) {
  await send({ ...answer, verdict: "undo" });
  const own = given.findLastIndex(isAbout(answer.kind, answer.subject));
  if (own >= 0) given.splice(own, 1);
  $("#undo").disabled = !given.length;
}

async function catchUp() {
  if (isLearning) return;
  isLearning = true;
  try {
    while ((await call("/version")).version !== version) {
      const table = await call("/table").catch(async (error) => {
        ({ version, answers } = await call("/version")); // These answers will fail again, so wait for others.
        showAnswers();
        throw error;
      });
      const before = rows;
      ({ version, answers } = table);
      showTable(table);
      showAnswers();
      showChanges(before);
      if (!question || verdictOn(question.kind, question.subject)) inTurn(nextQuestion);
    }
  } catch (error) {
    complain(error);
  } finally {
    isLearning = false;
  }
}

function showChanges(before) {
  const [had, has] = [before, rows].map((some) => new Set(some.map((row) => row.id)));
  const added = rows.filter((row) => !had.has(row.id)), dropped = before.filter((row) => !has.has(row.id));
  const showAdded = () => rowList.narrow((row) => !had.has(row.id), "Rows that the last change added");
  const some = dropped.slice(0, CHANGES_SHOWN).map((row) => row.cells.join(" · ")).join("; ");
  if (!added.length && !dropped.length) return say("Saved. The table has the same rows.");
  say("Saved. ", added.length && button(`${counted(added.length, "row")} added.`, showAdded, { className: "link" }),
    dropped.length && ` ${counted(dropped.length, "row")} dropped: ${some}${dropped.length > CHANGES_SHOWN ? "; …" : "."}`);
}

const drawSubject = ({ kind, subject }) => (kind === "pattern" ? drawPattern(subject[0]) : subject.join(" · "));

function showAnswers() {
  const words = (answer) => ({ yes: ["right", "joined"], no: ["wrong", "parted"] })[answer.verdict]?.[+(answer.kind === "same")];
  const line = (answer) => element("li", {},
    element("span", {}, drawSubject(answer), badge(words(answer) ?? answer.verdict)),
    button("Undo", () => inTurn(() => takeBack(answer)), { className: "link" }));
  const rest = answers.length - ANSWERS_SHOWN;
  const note = answers.length ? rest > 0 && `and ${count(rest)} more` : "None yet";
  $("#answers").replaceChildren(...answers.slice(-ANSWERS_SHOWN).reverse().map(line), note ? element("li", { className: "quiet" }, note) : "");
  $("#undo").disabled = !given.length;
  rowList.redraw();
  patternList.redraw();
}

async function nextQuestion() {
  ({ question } = await call("/question"));
  if (!question) return $("#question").replaceChildren("Nothing is in doubt.");
  const choice = (key, label) => button(element("span", {}, label, " ", element("kbd", {}, key)), () => press(key));
  const subject = question.kind === "row"
    ? question.subject.flatMap((cell, n) => [n > 0 && " · ", `${data.columns[n]}: `, argument(n, cell)])
    : [drawSubject(question)];
  $("#question").replaceChildren(
    element("h3", {}, question.role ? `Does this pattern give the role ${question.role}?` : TITLES[question.kind]),
    element("p", { className: "subject" }, ...subject),
    element("p", { className: "actions" }, choice("y", "Yes"), choice("n", "No"), choice("s", "Skip"),
      ...data.roles.slice(0, 9).map((role, n) => choice(String(n + 1), role))),
    ...question.sentences.map((sentence) => drawSentence(sentence)));
}

function press(key) {
  const asked = question, verdict = { y: "yes", n: "no" }[key] ?? data.roles[key - 1];
  const about = asked && { kind: asked.kind, subject: asked.subject };
  if (key === "u") inTurn(() => given.length && takeBack(given.at(-1)));
  else if (key === "s") inTurn(() => asked && asked === question && call("/skipped", about).then(nextQuestion));
  else if (verdict) inTurn(() => asked && asked === question && send({ ...about, verdict }));
}

const marks = (kind, subjectOf) => ({
  name: "is it right?",
  numeric: true,
  draw: (item) => [["yes", "✓", "Right"], ["no", "✗", "Wrong"]].map(([verdict, sign, title]) => {
    const answer = { kind, subject: subjectOf(item), verdict }, isChosen = verdictOn(kind, answer.subject) === verdict;
    const act = () => (isChosen ? inTurn(() => takeBack(answer)) : record(answer));
    return button(sign, act, { className: `mark ${verdict}`, title, ariaLabel: title, ariaPressed: String(isChosen) });
  }),
});

const isRejected = (pattern) => verdictOn("pattern", [pattern.text]) === "no";
Object.assign(hooks, {
  rowColumn: !data.roles.length && marks("row", (row) => row.cells),
  patternColumn: data.takesPatterns && marks("pattern", (pattern) => [pattern.text]),
  // What is sure to go is struck out at once, since a large table takes seconds to learn again.
  isStruck: (item) => item.cells
    ? verdictOn("row", item.cells) === "no" || (!item.origin && item.patterns.length > 0 && item.patterns.every(isRejected))
    : isRejected(item),
  fetchSentences: (row) => call("/sentences", { cells: row.cells }).then((reply) => reply.sentences, (error) => (complain(error), [])),
  rowTools: (row) => (row.spellings.length && !data.roles.length
    ? [element("h3", {}, "Also written"), element("p", { className: "quiet" }, row.spellings.join("; "))] : []),
  patternTools: (pattern) => data.roles.filter((role) => role !== pattern.role).map((role) =>
    button(`It gives ${role}`, () => record({ kind: "pattern", subject: [pattern.text], verdict: role }))),
});

const names = $("#names");
names.hidden = data.roles.length > 0;
names.oninput = ({ target }) => {
  const typed = fold(target.value), found = new Set();
  for (const row of rows) {
    if (found.size >= SUGGESTIONS) break;
    if (!(row.folded ??= fold([...row.cells, ...row.spellings].join(" "))).includes(typed)) continue;
    for (const name of [...row.cells, ...row.spellings]) if (fold(name).includes(typed)) found.add(name);
  }
  $("#known").replaceChildren(...[...found].map((value) => element("option", { value })));
};
names.onsubmit = (event) => {
  event.preventDefault();
  const answer = { kind: "same", subject: [names.one.value, names.other.value], verdict: event.submitter.value };
  inTurn(() => send(answer).then(() => names.reset()));
};
$("#undo").onclick = () => press("u");
$("#save").onclick = () => inTurn(async () => {
  say("Writing…");
  await call("/save", {});
  say("The table, the report and the model are up to date.");
});
addEventListener("keydown", (event) => {
  if (!(event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey || event.repeat)) press(event.key);
});

showTable(data);
showAnswers();
inTurn(nextQuestion);
setInterval(() => document.hidden || catchUp(), POLL_MS); // for the answers of another tab, or of the terminal
