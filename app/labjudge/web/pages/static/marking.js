// Marking by mouse and keyboard. Without this, the page's two forms do all the same, with the line's number typed.

const SUGGESTIONS = 5;
const source = document.getElementById("source");
const marks = document.getElementById("marks");
const pointFields = [...marks.querySelectorAll(".criterion input")];
// The source is replaced after each comment, so these are looked up anew.
const commentForm = () => document.getElementById("comment-form");
const lines = () => [...source.querySelectorAll(".listing li")];
let current = 0;

function focusLine(index) {
  current = Math.max(0, Math.min(index, lines().length - 1));
  const line = lines()[current];
  if (!line) return;
  line.tabIndex = -1;
  line.focus({ preventScroll: true });
  line.firstElementChild.scrollIntoView({ block: "nearest" });
  line.scrollIntoView({ block: "nearest", inline: "start" });
}

function focusMarks() {
  (pointFields[0] ?? marks.querySelector(".primary")).focus({ preventScroll: true });
  pointFields[0]?.select();
}

// As if it were typed, so that the draft and the suggestions follow.
function fill(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function openComment(line) {
  const form = commentForm();
  if (!line) return form?.elements.text.focus();
  current = lines().indexOf(line);
  line.append(form);
  form.elements.file.value = line.closest(".listing").ariaLabel;
  fill(form.elements.line, [...line.parentElement.children].indexOf(line) + 1);
  form.elements.text.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

// Its text stays, in case the wrong line was chosen.
function closeComment() {
  const form = commentForm();
  source.append(form);
  form.elements.file.selectedIndex = 0;
  fill(form.elements.line, "");
  focusLine(current);
}

function suggest() {
  const words = commentForm()?.elements.text.value.toLowerCase().split(/\s+/);
  let room = SUGGESTIONS;
  for (const earlier of source.querySelectorAll(".earlier button")) {
    const fits = words.every((word) => earlier.value.toLowerCase().includes(word));
    earlier.hidden = !(fits && room-- > 0);
  }
}

// Only the source is loaded again, so the place in it and any points that were typed stay as they are.
async function sendInPlace(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const reply = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  const page = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = page && page.getElementById("source");
  if (!fresh) {
    // Sent the ordinary way, it leads to a page that says what is wrong. It is not done twice.
    form.dataset.ordinary = "true";
    form.ariaBusy = null;
    return form.requestSubmit(button);
  }
  const unsent = form.id === "removal" ? commentForm().elements.text.value : "";
  source.replaceChildren(...fresh.children);
  fill(commentForm().elements.text, unsent);
  if (body.get("line")) focusLine(current);
  else if (form.id !== "removal") commentForm().elements.text.focus();
}

function saveAndGo(where) {
  marks.querySelector(`[name=go][value=${where}]:enabled`)?.click();
}

function keyInComment({ key, ctrlKey, metaKey, target }) {
  const form = commentForm();
  const text = form.elements.text;
  const stops = [text, ...form.querySelectorAll(".earlier button:not([hidden])")];
  const stop = stops.indexOf(target);
  if (key === "Enter" && (ctrlKey || metaKey)) return () => form.requestSubmit();
  if (key === "Escape") return closeComment;
  if (key === "ArrowDown" && (stop > 0 || (stop === 0 && text.selectionStart === text.value.length))) return () => stops[stop + 1]?.focus();
  if (key === "ArrowUp" && stop > 0) return () => stops[stop - 1].focus();
}

function keyElsewhere({ key, ctrlKey, metaKey, altKey, repeat, target }) {
  const inSource = target.matches(".listing, .listing li");
  const following = pointFields[pointFields.indexOf(target) + 1];
  // A key that is held down must not page through the class.
  const go = (where) => () => repeat || saveAndGo(where);
  if (key === "Enter" && (ctrlKey || metaKey)) return go("unmarked");
  if (key === "Enter" && pointFields.includes(target)) return following ? () => (following.focus(), following.select()) : go("unmarked");
  if (key === "Escape") return () => focusLine(current);
  if (ctrlKey || metaKey || altKey || target.matches("textarea, select")) return;
  const step = (by) => () => focusLine(current + (target.matches(".listing li") ? by : 0));
  const comment = () => openComment(lines()[current]);
  const anywhere = { n: go("next"), p: go("previous"), m: focusMarks, s: step(0), j: step(1), k: step(-1), c: comment };
  const onALine = { ArrowDown: step(1), ArrowUp: step(-1), PageDown: step(20), PageUp: step(-20), Enter: comment };
  return anywhere[key] ?? (inSource ? onALine[key] : undefined);
}

document.addEventListener("keydown", (event) => {
  const action = (commentForm()?.contains(event.target) ? keyInComment : keyElsewhere)(event);
  if (!action || event.isComposing) return;
  event.preventDefault();
  action();
});

source.addEventListener("input", suggest);
source.addEventListener("click", ({ target }) => {
  const earlier = target.closest(".earlier button");
  if (earlier) {
    fill(commentForm().elements.text, earlier.value);
    commentForm().elements.text.focus();
  } else if (target.closest(".cancel")) {
    fill(commentForm().elements.text, "");
    closeComment();
  } else if (target.closest(".listing li") && !target.closest("form, .line-comment") && getSelection().isCollapsed) {
    openComment(target.closest("li"));
  }
});

// Before site.js, which would mark the form as sent.
marks.addEventListener("submit", (event) => {
  const form = commentForm();
  if (form?.elements.text.value.trim() && !confirm(form.dataset.unsent)) event.preventDefault();
});

// After site.js, which asks before a removal and stops a double click.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !source.contains(form) || form.dataset.ordinary) return;
  event.preventDefault();
  sendInPlace(form, event.submitter);
});

suggest();
// On a phone, the focus would bring up the keyboard over the source.
if (matchMedia("(pointer: fine)").matches && !document.querySelector("[autofocus]")) focusMarks();
