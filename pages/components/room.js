// The questions about one cell. One event is under way at a time, and is sent again until the server replies to it.
// Only the server moves the screen on, and only after it has saved.
const RESEND_MS = 4000;
const TYPING_MS = 700;
const KEYS = "1234567890";
const forms = new WeakMap(); // A form outlives reruns of the page.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

class Form {
  constructor(root) {
    this.root = root;
    for (const button of root.querySelectorAll("[data-move]")) {
      button.onclick = (event) => {
        if (event.detail) button.blur(); // After a click with the mouse, Enter must still mean Next.
        if (event.detail < 2) this.leave(button.dataset.move); // A double click must not skip a cell unseen.
      };
    }
  }

  part = (selector) => this.root.querySelector(selector);
  chosen = (question) => this.answers.get(question.name)?.[0];
  isComplete = () => this.asked().every((question) => this.chosen(question) !== undefined);

  asked() {
    const asked = new Map();
    const isOpen = ([name, opening]) => asked.has(name) && opening.includes(this.chosen(asked.get(name)));
    for (const question of this.data.token ? this.data.questions : []) {
      if (Object.entries(question.asked_if).every(isOpen)) asked.set(question.name, question);
    }
    return [...asked.values()];
  }

  receive(data, trigger) {
    const isOther = !this.data || ["token", "questions"].some((key) => differ(data[key], this.data[key]));
    this.trigger = trigger;
    if (this.sent && data.reply?.id === this.sent.id) {
      const error = data.reply.error;
      if (error) Object.assign(this, { isChanged: this.isChanged || Boolean(this.sent.answers), move: null });
      Object.assign(this, { error, hasSaved: !error && Boolean(this.sent.answers), sent: null });
    }
    if (isOther && this.sent) return this.send(); // The server was restarted, and has yet to hear of this cell.
    this.data = data;
    if (isOther) this.load();
    if (!this.error && (this.move || !this.typing)) this.flush();
    this.draw();
  }

  load() {
    this.answers = new Map(Object.entries(this.data.answers));
    Object.assign(this, { isChanged: false, move: null, isReviewing: this.isComplete() });
    this.part(".questions").replaceChildren(...this.data.questions.map((question, at) => this.fieldset(question, at)));
    const facts = this.data.facts.map(([name, value]) => element("span", {}, element("span", {}, name), ` ${value}`));
    this.part(".facts").replaceChildren(...facts);
    this.marked = this.asked()[0]?.name;
    this.markNext();
  }

  fieldset(question, at) {
    const choices = question.categories.map(({ name, definition }, index) => {
      const radio = element("input", { type: "radio", name: `question ${at}`, value: name, ariaLabel: name });
      radio.onclick = () => this.choose(question, name);
      return element("label", { title: definition }, radio, element("kbd", {}, KEYS[index] ?? ""), name);
    });
    const text = element("input", { type: "text", maxLength: this.data.longest_text, placeholder: "In your own words" });
    text.value = this.answers.get(question.name)?.[1] ?? "";
    text.ariaLabel = text.placeholder;
    text.oninput = () => this.type(question, text.value);
    text.onkeyup = text.onkeypress = (event) => event.stopPropagation(); // Streamlit has keys of its own.
    text.onkeydown = (event) => {
      event.stopPropagation();
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      text.blur();
      if (event.key === "Enter") this.leave("next");
    };
    const legend = element("legend", {}, question.question || question.name);
    return element("fieldset", { onpointermove: () => this.define(question) }, legend, element("div", {}, ...choices), text);
  }

  markNext() {
    this.marked = this.asked().find((question) => this.chosen(question) === undefined)?.name ?? this.marked;
  }

  choose(question, category) {
    if (this.isMoving()) return this.draw();
    const text = this.part(".questions").children[this.data.questions.findIndex(({ name }) => name === question.name)].lastChild;
    if (this.chosen(question) !== category) {
      if (!question.text_for.includes(category)) text.value = "";
      this.answers.set(question.name, [category, text.value || null]);
      this.answers = new Map([...this.answers].filter(([name]) => this.asked().some((open) => open.name === name)));
      this.isChanged = true;
    }
    this.marked = question.name;
    this.markNext();
    this.flush();
    this.draw();
    if (question.text_for.length === 1 && question.text_for[0] === category) text.focus();
  }

  type(question, comment) {
    this.answers.set(question.name, [this.chosen(question), comment]);
    this.isChanged = true;
    clearTimeout(this.typing);
    this.typing = setTimeout(() => {
      this.typing = null;
      this.flush();
    }, TYPING_MS);
    this.draw();
  }

  isMoving = () => Boolean(this.move || this.sent?.move);

  leave(how) {
    if (this.part(`[data-move=${how}]`).disabled) return;
    this.move = how === "back" ? "back" : how === "next" && this.isReviewing ? "review" : "on";
    this.flush();
    this.draw();
  }

  flush() {
    if (this.sent || !(this.isChanged || this.move)) return;
    const answers = this.isChanged ? Object.fromEntries(this.answers) : null;
    this.sent = { id: `${Date.now()} ${Math.random()}`, token: this.data.token, answers, move: this.move ?? null };
    Object.assign(this, { isChanged: false, move: null, tries: 0 });
    this.send();
  }

  send() {
    clearTimeout(this.resending);
    if (!this.sent || !this.root.isConnected) return;
    this.trigger("event", { ...this.sent, tries: this.tries++ });
    this.resending = setTimeout(() => this.send(), RESEND_MS);
    this.draw();
  }

  press(event) {
    const target = event.composedPath()[0];
    const isBusy = target.matches?.("textarea, input:not([type=radio]), [contenteditable=true]");
    if (isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && target.matches?.("button[data-move], a, summary")) return;
    const asked = this.asked();
    const at = asked.findIndex((question) => question.name === this.marked);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const move = { Enter: "next", ArrowRight: "next", ArrowLeft: "back", s: "skip", S: "skip" }[event.key];
    const digit = /^(Digit|Numpad)\d$/.test(event.code) ? event.code.at(-1) : event.key; // Unshifted on AZERTY too.
    const category = digit.length === 1 && asked[at]?.categories[KEYS.indexOf(digit)];
    if (!step && !move && !category) return;
    event.preventDefault();
    if (event.repeat) return;
    if (move) return this.leave(move);
    if (category) return this.choose(asked[at], category.name);
    this.marked = asked[at + step]?.name ?? this.marked;
    this.draw();
  }

  define(question) {
    const defined = question?.categories.filter(({ definition }) => definition) ?? [];
    const rows = defined.flatMap(({ name, definition }) => [element("dt", {}, name), element("dd", {}, definition)]);
    this.part(".definitions").replaceChildren(...rows);
  }

  status() {
    if (this.sent && this.tries > 1) return "Not saved yet: waiting for the server";
    if (this.error) return "Not saved";
    if (this.sent || this.isChanged) return "Saving…";
    return this.data.is_preview ? "Preview" : this.hasSaved || this.answers.size ? "Saved" : "";
  }

  draw() {
    const { questions, token, place, finished, total, can_go_back } = this.data;
    const asked = this.asked();
    questions.forEach((question, at) => {
      const fieldset = this.part(".questions").children[at];
      fieldset.hidden = !asked.includes(question);
      fieldset.classList.toggle("marked", question.name === this.marked);
      for (const radio of fieldset.querySelectorAll("[type=radio]")) radio.checked = radio.value === this.chosen(question);
      const text = fieldset.lastChild;
      if (!this.answers.has(question.name)) text.value = "";
      text.hidden = !question.text_for.includes(this.chosen(question)) && !text.value;
    });
    this.define(asked.find((question) => question.name === this.marked));
    const isOffered = { back: can_go_back, skip: token, next: token && this.isComplete() };
    for (const [how, is] of Object.entries(isOffered)) this.part(`[data-move=${how}]`).disabled = !is || this.isMoving();
    Object.assign(this.part("progress"), { value: finished, max: total });
    this.part(".count span").textContent = `${token ? `Cell ${place + 1} · ` : ""}${finished} of ${total} finished`;
    Object.assign(this.part(".error"), { hidden: !this.error, textContent: this.error ?? "" });
    this.part(".status").textContent = this.status();
    this.part(".keys").hidden = !token;
    this.root.classList.toggle("moving", this.isMoving());
  }
}

const differ = (one, other) => JSON.stringify(one) !== JSON.stringify(other);

export default function ({ data: [data], parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".room");
  if (!forms.has(root)) forms.set(root, new Form(root));
  const form = forms.get(root);
  form.receive(data, setTriggerValue);

  form.listening?.abort();
  const listening = (form.listening = new AbortController());
  const warn = (event) => (form.isChanged || form.sent?.answers) && event.preventDefault();
  window.addEventListener("keydown", (event) => form.press(event), { signal: listening.signal });
  window.addEventListener("beforeunload", warn, { signal: listening.signal });
  return () => listening.abort();
}
