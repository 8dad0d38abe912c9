// The chat box in the browser. What is typed stays here until it is sent, so nothing can wipe it.

const PATIENCE_MS = 4000;
const BOX = `
  <div class="scroller"><div class="transcript" role="log"></div></div>
  <div class="form live"><div class="question"></div><div class="fields"></div>
    <button class="answer main"></button></div>
  <div class="live"><button class="carry-on main"></button> <span class="note"></span></div>
  <div class="notice live" role="status"></div>
  <div class="row live">
    <textarea class="entry" rows="1"></textarea>
    <button class="send main"></button><button class="new"></button>
  </div>
  <div class="footer live"></div>
  <div class="notice dead"></div>`;

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Draws a form's fields, and returns what is entered in them, by key, kept up to date.
function drawFields(parent, { fields, captions }) {
  const entries = {};
  parent.replaceChildren();
  const rows = fields.map((field) => {
    const row = add(parent, "div", { className: "row" });
    if (field.label) add(row, "span", { className: "label", textContent: field.label });
    entries[field.key] = field.value;
    if (!field.options.length) {
      const box = add(row, "textarea", { rows: 1, value: field.value, placeholder: field.hint });
      box.ariaLabel = field.label || field.hint;
      box.oninput = () => (entries[field.key] = box.value);
    }
    for (const option of field.options) {
      const textContent = Object.hasOwn(captions, option) ? captions[option] : option;
      add(row, "button", { className: "option", textContent, value: option }).onclick = (event) => {
        entries[field.key] = option;
        event.target.focus(); // Safari does not, and Enter must come here next
        update();
      };
    }
    return row;
  });
  function update() {
    fields.forEach(({ key, when }, number) => {
      rows[number].hidden = Boolean(when) && entries[when[0]] !== when[1];
      for (const button of rows[number].querySelectorAll("button")) {
        button.ariaPressed = String(button.value === entries[key]);
      }
    });
  }
  update();
  return entries;
}

function render({ model, el }) {
  // JupyterLab runs a letter as a shortcut unless the focus is in an element marked like this.
  // So the box itself can take the focus, nothing in it is ever disabled, and no event leaves it.
  const box = add(el, "div", { className: "course-chat", tabIndex: -1, innerHTML: BOX });
  box.dataset.lmSuppressShortcuts = "true";
  for (const type of ["keydown", "mousedown", "dblclick", "contextmenu", "cut", "copy", "paste"]) {
    box.addEventListener(type, (event) => event.stopPropagation());
  }
  const part = (name) => box.querySelector(`.${name}`);
  const notify = (text) => (part("notice").textContent = text);
  const entry = part("entry");
  let formId, entries, unheard;
  const words = model.get("words"); // in the learner's language
  for (const name of ["answer", "carry-on", "send", "new", "dead"]) part(name).textContent = words[name];
  Object.assign(entry, { ariaLabel: words.entry, placeholder: words.placeholder });

  function post(event) {
    notify("");
    clearTimeout(unheard);
    unheard = setTimeout(notify, PATIENCE_MS, words.unheard);
    model.send(event);
  }

  function send() {
    const text = entry.value.trim();
    const refusal = { working: words.working, paused: words.paused }[box.dataset.phase];
    entry.focus();
    if (text && refusal) notify(refusal);
    else if (text) {
      box.dataset.phase = "working"; // at once: a second Enter can be faster than the kernel
      entry.value = "";
      post({ do: "say", text });
    }
  }

  const answer = () => post({ do: "answer", form: formId, entries });
  part("send").onclick = send;
  part("answer").onclick = answer;
  part("carry-on").onclick = () => post({ do: "carry on" });
  part("new").onclick = () => (post({ do: "new" }), entry.focus());
  box.addEventListener("keydown", (event) => {
    // An input method uses Enter to confirm a candidate. Safari shows that only by key code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    if (!event.target.matches('textarea, [aria-pressed="true"]')) return;
    event.preventDefault();
    if (!event.repeat) (event.target === entry ? send : answer)();
  });

  function drawStatus() {
    const { phase, note, form, footer } = model.get("status");
    if (phase !== "working" && phase !== box.dataset.phase) notify("");
    box.dataset.phase = phase;
    part("note").textContent = note;
    part("footer").textContent = footer;
    part("form").hidden = phase !== "paused";
    part("carry-on").hidden = phase !== "stopped";
    if (form && form.id !== formId) {
      formId = form.id;
      part("question").innerHTML = form.question;
      entries = drawFields(part("fields"), form);
    }
  }

  function follow(name, draw) {
    draw();
    model.on(`change:${name}`, () => {
      const focused = document.activeElement;
      const wasInside = box.contains(focused);
      draw();
      if (wasInside && !focused.offsetParent) entry.focus(); // it was hidden or removed
    });
  }
  follow("status", drawStatus);
  follow("transcript", () => (part("transcript").innerHTML = model.get("transcript")));
  model.on("msg:custom", (message) => {
    clearTimeout(unheard);
    if (message.notice) notify(message.notice);
    else if (part("notice").textContent === words.unheard) notify("");
  });
  // Jupyter sends this when it cuts a widget off from a kernel that is restarting.
  model.on("comm_live_update", () => (box.dataset.phase = "dead"));
  return () => clearTimeout(unheard);
}

export default { render };
