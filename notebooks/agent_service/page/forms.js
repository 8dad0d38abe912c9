// A pause as a form. Text always goes in as text, never as markup.
import { say } from "./language.js";

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const inWords = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const listed = (object) => Object.entries(object).map(([key, value]) => `${key}: ${inWords(value)}`).join("\n");
const labelled = (label, control) => element("label", {}, label, control);
const choice = (options, shown = inWords) => element("select", { required: true },
  element("option", { value: "" }, say("Choose…")),
  ...options.map((option) => element("option", { value: inWords(option) }, shown(option))));
const DECISIONS = { approve: say("approve"), edit: say("edit"), reject: say("reject"), respond: say("respond") };

// The tool calls that HumanInTheLoopMiddleware asks about, in either of its modes.
function actionsOf({ pause, pause_schema: schema }) {
  if (pause?.action_requests) {
    return pause.action_requests.map((action, at) => ({ ...action, allowed: pause.review_configs[at].allowed_decisions }));
  }
  if (pause?.type !== "tool_approval") return [];
  const forms = [schema, ...Object.values(schema.$defs ?? {})];
  return [{ ...pause, allowed: forms.map((form) => form.properties?.type?.const).filter(Boolean) }];
}

export function questionOf(waiting) {
  const { pause } = waiting, actions = actionsOf(waiting);
  if (actions.length) return actions.map((action) => `${action.name}\n${listed(action.args)}`).join("\n\n");
  if (pause === null || typeof pause !== "object") return inWords(pause);
  const { question, answers, user_id, ...rest } = pause;
  return [question, listed(rest)].filter(Boolean).map(inWords).join("\n");
}

// Each field is [its elements, a function that reads its value].
function field(label, schema, root) {
  if (schema.$ref) return field(label, root.$defs[schema.$ref.split("/").pop()], root);
  const options = schema.enum ?? (schema.type === "boolean" ? [true, false] : null);
  if (options) {
    const select = choice(schema.enum ?? [say("yes"), say("no")]);
    return [[labelled(label, select)], () => options[select.selectedIndex - 1]];
  }
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([key, its]) => [key, ...field(its.description ?? key, its, root)]);
    for (const [key, [label]] of fields) label.lastChild.required &&= (schema.required ?? []).includes(key);
    return [fields.flatMap(([, elements]) => elements), () => Object.fromEntries(fields.map(([key, , read]) => [key, read()]))];
  }
  const input = element("input");
  const read = () => {
    if (schema.type === "string") return input.value;
    if (!input.value) return undefined;
    try { return JSON.parse(input.value); } catch { return input.value; } // the service says if it does not fit
  };
  return [[labelled(label, input)], read];
}

function decision(action) {
  const kind = choice(action.allowed, (each) => DECISIONS[each] ?? each), message = element("input");
  const args = element("textarea", { value: JSON.stringify(action.args, null, 1), rows: 4 });
  const [argsRow, messageRow] = [labelled(say("Arguments"), args), labelled(say("Message"), message)];
  kind.onchange = () => {
    argsRow.hidden = kind.value !== "edit";
    messageRow.hidden = !["reject", "respond"].includes(kind.value);
  };
  kind.onchange();
  const edited = () => {
    try { return JSON.parse(args.value); } catch { throw new Error(say("The arguments are not valid JSON.")); }
  };
  const read = () => ({
    type: kind.value,
    ...(argsRow.hidden ? {} : { edited_action: { name: action.name, args: edited() } }),
    ...(messageRow.hidden || !message.value ? {} : { message: message.value }),
  });
  return [[labelled(say("Decision on {name}", { name: action.name }), kind), argsRow, messageRow], read];
}

// `send` is given a function that reads the answer, so that it can report one that is not JSON.
export function answerForm(waiting, heading, send) {
  const schema = waiting.pause_schema, decisions = actionsOf(waiting).map(decision);
  let [elements, read] = decisions[0] ?? field(say("Your answer"), schema, schema);
  if (waiting.pause?.action_requests) {
    elements = decisions.flatMap(([its]) => its);
    read = () => ({ decisions: decisions.map(([, readOne]) => readOne()) });
  }
  const form = element("form", { className: "question" },
    element("p", {}, element("b", {}, heading), "\n", questionOf(waiting)), ...elements, element("button", {}, say("Answer")));
  form.onsubmit = (event) => { event.preventDefault(); send(read); };
  return form;
}
