"use strict";
// Text from documents only ever enters the page as text nodes.
const MOST_NEIGHBOURS = 14;
const byId = (id) => document.getElementById(id);
const state = { kind: "labels", queue: [], answered: [], skipped: new Set(), token: "", turn: Promise.resolve() };

function make(tag, attributes = {}, ...children) {
  const isDrawn = ["svg", "g", "line", "path", "circle", "text", "title"].includes(tag);
  const element = document.createElementNS(`http://www.w3.org/${isDrawn ? "2000/svg" : "1999/xhtml"}`, tag);
  for (const [name, value] of Object.entries(attributes)) {
    name === "onclick" ? element.addEventListener("click", value) : element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

async function call(path, method = "GET", body = undefined) {
  const headers = { "Content-Type": "application/json", ...(state.token && { Authorization: `Bearer ${state.token}` }) };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
  byId("login").hidden = response.status !== 401;
  const answer = await response.json();
  if (!response.ok) throw new Error(response.status === 401 ? "Enter the service's token." : answer.detail);
  return answer;
}

// One action at a time, so that a quick second key answers the next question and not the same one.
function inTurn(action) {
  state.turn = state.turn.then(action).catch((error) => (byId("message").textContent = error.message));
}

const keyOf = (question) => JSON.stringify(question.answers[0].row);
const keysFor = (kind) => (kind === "links" ? "123456789" : "yn");

async function load(kind) {
  const questions = await call(`review/${kind}?most=${Math.min(20 + state.skipped.size, 1000)}`);
  Object.assign(state, { kind, queue: questions.filter((one) => !state.skipped.has(keyOf(one))) });
  showQuestion();
}

function showQuestion() {
  const [question] = state.queue;
  for (const tab of document.querySelectorAll("[data-kind]")) tab.setAttribute("aria-pressed", tab.dataset.kind === state.kind);
  byId("count").textContent = `${state.answered.length} answered`;
  if (!question) return byId("question").replaceChildren(make("p", {}, "Nothing is left to ask here."));
  const buttons = question.answers.map(({ text }, place) =>
    make("button", { onclick: () => inTurn(() => answer(place)) }, make("kbd", {}, keysFor(state.kind)[place]), ` ${text}`));
  byId("question").replaceChildren(
    make("h3", {}, question.claim),
    make("p", {}, ...question.sentence.map((piece, place) => (place % 2 ? make("mark", {}, piece) : piece))),
    make("small", {}, `${question.doc}, probability ${question.probability.toFixed(2)}`),
    make("nav", {}, ...buttons));
}

async function advance() {
  state.queue.shift();
  state.queue.length ? showQuestion() : await load(state.kind);
}

async function answer(place) {
  const [question] = state.queue;
  if (!question?.answers[place]) return;
  await call(`review/${state.kind}`, "PUT", question.answers[place].row);
  state.answered.push({ kind: state.kind, question });
  await advance();
}

async function skip() {
  if (!state.queue.length) return;
  state.skipped.add(keyOf(state.queue[0]));
  await advance();
}

async function undo() {
  const last = state.answered.at(-1);
  if (!last) return;
  await call(`review/${last.kind}/undo`, "POST", last.question.answers[0].row);
  state.answered.pop();
  Object.assign(state, { queue: [last.question, ...(last.kind === state.kind ? state.queue : [])], kind: last.kind });
  showQuestion();
}

async function infer() {
  byId("message").textContent = "Inferring…";
  const { gained, lost, moved } = await call("infer", "POST");
  await load(state.kind);
  byId("message").textContent = `Facts: ${gained.length} gained, ${lost.length} lost, ${moved.length} moved.`;
}

async function search() {
  const name = byId("search").value.trim();
  const found = name ? await call(`entities?partial=true&name=${encodeURIComponent(name)}`) : [];
  const buttons = found.slice(0, 8).map(({ id, name, type }) =>
    make("button", { onclick: () => inTurn(() => showEntity(id)) }, `${name} `, make("small", {}, type ?? "")));
  byId("results").replaceChildren(...(buttons.length || !name ? buttons : ["No entity has that in its name."]));
}

const argumentsOf = (fact) =>
  Object.keys(fact).filter((key) => key.endsWith("_id")).map((key) => ({ id: fact[key], name: fact[key.slice(0, -3)] }));

function drawing(entity) {
  const neighbours = new Map();
  for (const fact of [...entity.facts, ...entity.loaded_facts]) {
    for (const other of argumentsOf(fact).filter(({ id, name }) => name && id !== entity.id)) {
      if (!neighbours.has(other.id ?? other.name)) neighbours.set(other.id ?? other.name, { ...other, fact });
    }
  }
  const short = (text) => (text.length > 22 ? `${text.slice(0, 21)}…` : text);
  const node = ({ id, name }, x, y, r) =>
    make("g", { onclick: () => id && inTurn(() => showEntity(id)) }, make("title", {}, name),
      make("circle", { cx: x, cy: y, r }), make("text", { x, y: y + (y < -1 ? -r - 4 : r + 13) }, short(name)));
  const shown = [...neighbours.values()].slice(0, MOST_NEIGHBOURS);
  const placed = shown.map((other, place) => {
    const angle = 0.3 + (2 * Math.PI * place) / shown.length;
    return { other, x: 210 * Math.cos(angle), y: 135 * Math.sin(angle) };
  });
  return make("svg", { viewBox: "-280 -165 560 330", role: "img", "aria-label": `The neighbours of ${entity.name}` },
    ...placed.map(({ other, x, y }) => make("line", { x2: x, y2: y, opacity: (other.fact.probability ?? 1) ** 2 })),
    ...placed.map(({ other, x, y }) => make("text", { x: 0.62 * x, y: 0.62 * y }, short(other.fact.relation.split(":").at(-1)))),
    ...placed.map(({ other, x, y }) => {
      const isInward = argumentsOf(other.fact)[0].id !== entity.id;
      const turn = (Math.atan2(y, x) * 180) / Math.PI + 180 * isInward;
      return make("path", { d: "M-5 -4L5 0L-5 4Z", transform: `translate(${0.87 * x} ${0.87 * y}) rotate(${turn})` });
    }),
    ...placed.map(({ other, x, y }) => node(other, x, y, 7)),
    node(entity, 0, 0, 12));
}

async function showEntity(id) {
  const entity = await call(`entities/${encodeURIComponent(id)}`);
  const item = (fact) =>
    make("li", {}, make("b", {}, `${fact.relation}(${argumentsOf(fact).map((one) => one.name).join(", ")}) `),
      make("small", {}, fact.probability?.toFixed(2) ?? "loaded"),
      ...(fact.evidence ?? []).slice(0, 3).map((one) => make("blockquote", {}, `${one.sentence} `, make("small", {}, one.source))));
  const facts = [...entity.facts, ...entity.loaded_facts];
  byId("entity").replaceChildren(
    make("h3", {}, `${entity.name} `, make("small", {}, entity.description ?? entity.id)),
    ...(facts.length ? [drawing(entity), make("ul", {}, ...facts.map(item))] : [make("p", {}, "No fact about it is likely.")]));
}

const actions = { s: skip, u: undo, i: infer, c: () => load("labels"), l: () => load("links"), b: () => load("infoboxes") };
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input")) {
    if (event.key === "Escape") event.target.blur();
    if (event.key === "Enter" && event.target.id === "search") inTurn(() => byId("results").querySelector("button")?.click());
  } else if (event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  } else if (!(event.ctrlKey || event.metaKey || event.altKey || event.repeat)) {
    const key = event.key.toLowerCase();
    inTurn(actions[key] ?? (() => answer(keysFor(state.kind).indexOf(key))));
  }
});
for (const [id, action] of Object.entries({ skip, undo, infer })) byId(id).onclick = () => inTurn(action);
for (const tab of document.querySelectorAll("[data-kind]")) tab.onclick = () => inTurn(() => load(tab.dataset.kind));
byId("search").oninput = () => inTurn(search);

async function start() {
  for (const kind of ["labels", "links", "infoboxes"]) {
    await load(kind);
    if (state.queue.length) break;
  }
  byId("message").textContent = "";
}
byId("login").onsubmit = (event) => {
  event.preventDefault();
  state.token = byId("token").value.trim();
  byId("token").blur();
  inTurn(start);
};
inTurn(start);
