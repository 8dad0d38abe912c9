// The chat page. The token stays in this tab, and travels only in a header.
import { answerForm, element, questionOf } from "./forms.js";
import { say, sayError } from "./language.js";

const $ = (id) => document.getElementById(id);
const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));
const pathOf = (name) => `threads/${encodeURIComponent(name)}`;
const showEnd = () => scrollTo(0, document.body.scrollHeight);
let thread, busy = false, approves = false, unsent = null, shown = {};

class Refused extends Error {}

async function call(path, method = "GET", body) {
  const headers = new Headers({ Authorization: `Bearer ${sessionStorage.token}`, "Content-Type": "application/json" });
  const response = await fetch(path, { method, headers, body: body && JSON.stringify(body) })
    .catch(() => { throw new Error(say("No connection.")); });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  const wait = Number(response.headers.get("Retry-After"));
  throw Object.assign(new Refused(sayError(detail)), { status: response.status, wait });
}

async function everyPage(path) {
  const items = [];
  for (let offset = 0; offset !== null;) {
    const page = await (await call(`${path}?limit=200&offset=${offset}`)).json();
    items.push(...page[path]);
    offset = page.next;
  }
  return items;
}

async function readEvents(response, onText) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let buffer = "", text = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const blocks = (buffer + piece.value).split("\n\n");
    buffer = blocks.pop();
    for (const block of blocks) {
      const [, name, json] = block.match(/^event: (\w+)\ndata: (.*)$/s), data = JSON.parse(json);
      if (name === "done") return data;
      if (name === "error") throw Object.assign(new Refused(sayError(data.detail)), { wait: data.status === 503 });
      onText((text += data.text));
    }
  }
  throw new Error(say("The reply broke off."));
}

// The body names its message or its pause, so sending it again is safe.
async function takeTurn(path, body, onText = () => {}) {
  for (let tries = 1; ; tries++) {
    try {
      return await readEvents(await call(path, "POST", body), onText);
    } catch (error) {
      if (tries === 60 || (error instanceof Refused && !error.wait)) throw error;
      const problem = error instanceof Refused ? error.message : say("No connection.");
      $("notice").textContent = say("{problem} Trying again…", { problem });
      await sleep(error.wait || 1);
    }
  }
}

// One action at a time, with any failure shown at the top.
async function act(action) {
  if (busy) return void ($("notice").textContent = say("Still working on the last request."));
  busy = true;
  $("notice").textContent = "";
  try {
    await action();
    $("notice").textContent = "";
  } catch (error) {
    $("notice").textContent = error.message;
    if (error.status === 401) showSignIn(true);
  } finally {
    busy = false;
  }
}

function addMessage({ role, text }) {
  const bubble = $("messages").appendChild(element("p", { className: role }, text));
  showEnd();
  return bubble;
}

// Redrawing what has not changed would wipe a form that is half filled in.
const changed = (part, value) => shown[part] !== (shown[part] = JSON.stringify(value));

async function showThread() {
  const name = thread;
  const state = await call(pathOf(name)).then((response) => response.json(), (error) => {
    if (error.status !== 404) throw error;
    return { messages: [] };
  });
  if (name !== thread || !changed("thread", [name, state])) return;
  $("messages").replaceChildren();
  state.messages.forEach(addMessage);
  const answer = (read) => act(async () => {
    await takeTurn(`${pathOf(name)}/resume`, { answer: read(), pause_id: state.pause_id });
    await showThread();
    $("text").focus();
  });
  const approver = state.approver === "the thread's user" ? say("the thread's user") : state.approver;
  $("pause").replaceChildren(!state.pause_id ? "" : state.may_answer
    ? answerForm(state, say("Your answer is needed"), answer)
    : element("div", { className: "question" }, element("p", {}, element("b", {}, say("Waiting for: {approver}", { approver })), "\n", questionOf(state))));
  if (state.pause_id) showEnd();
}

async function showInbox() {
  const waiting = await everyPage("approvals"), old = shown.forms ?? new Map();
  if (!changed("inbox", waiting)) return;
  shown.forms = new Map(waiting.map((each) => [each.pause_id, old.get(each.pause_id) ?? answerForm(each, say("From {user}", { user: each.user }), (read) => act(async () => {
    const path = `${pathOf(each.thread)}/resume?user=${encodeURIComponent(each.user)}`;
    await takeTurn(path, { answer: read(), pause_id: each.pause_id }).finally(showInbox);
  }))]));
  $("count").textContent = waiting.length;
  $("approvals").replaceChildren(...shown.forms.values());
}

async function openThread(name) {
  const names = (await everyPage("threads")).map((each) => each.name);
  const now = new Date(Date.now() - 60000 * new Date().getTimezoneOffset());
  const fresh = now.toISOString().slice(0, 23).replace(/[:.]/g, "-").replace("T", "_");
  sessionStorage.thread = thread = name === undefined ? names[0] ?? fresh : name || fresh;
  $("threads").replaceChildren(...[...new Set([thread, ...names])].map((each) => element("option", {}, each)));
  await showThread();
}

function showSignIn(show) {
  $("sign-in").hidden = !show;
  $("sign-out").hidden = document.querySelector("main").hidden = show;
}

async function start() {
  const me = await (await call("me")).json();
  document.title = $("title").textContent = me.title;
  $("who").textContent = `${me.user} (${me.role})`;
  $("inbox").hidden = !(approves = me.approves);
  await openThread(sessionStorage.thread);
  if (approves) await showInbox();
  showSignIn(false);
  $("text").focus();
}

async function send(text) {
  // After a failure the same words keep their id, so that the turn is not taken twice.
  if (unsent?.text !== text) unsent = { text, id: randomId() };
  $("text").value = "";
  addMessage({ role: "user", text });
  const bubble = addMessage({ role: "assistant", text: "…" });
  shown.thread = null;
  try {
    await takeTurn(`${pathOf(thread)}/messages`, unsent, (soFar) => { bubble.textContent = soFar; showEnd(); });
    unsent = null;
  } catch (error) {
    $("text").value ||= text;
    throw error;
  } finally {
    await showThread();
  }
}

const onSubmit = (id, handler) => $(id).addEventListener("submit", (event) => { event.preventDefault(); handler(); });
onSubmit("sign-in", () => act(() => {
  sessionStorage.clear();
  sessionStorage.token = $("token").value.trim();
  $("token").value = "";
  return start();
}));
onSubmit("compose", () => $("text").value.trim() && act(() => send($("text").value.trim())));
$("text").onkeydown = (event) => {
  const choosesCandidate = event.isComposing || event.keyCode === 229; // a Chinese input method's Enter
  if (event.key !== "Enter" || event.shiftKey || choosesCandidate) return;
  event.preventDefault();
  $("compose").requestSubmit();
};
$("threads").onchange = () => { const name = $("threads").value; $("threads").value = thread; act(() => openThread(name)); };
$("new").onclick = () => act(() => openThread(""));
$("refresh").onclick = () => act(showInbox);
$("delete").onclick = () => confirm(say("Delete this thread for good?")) && act(async () => {
  await call(pathOf(thread), "DELETE").catch((error) => { if (error.status !== 404) throw error; });
  await openThread();
});
$("sign-out").onclick = () => { sessionStorage.clear(); location.reload(); };

// Someone else may answer a pause, or start one.
setInterval(() => {
  if (busy || document.hidden || !$("sign-in").hidden) return;
  if ($("pause").firstElementChild) showThread().catch(() => {});
  if (approves) showInbox().catch(() => {});
}, 3000);
if (sessionStorage.token) act(start);
