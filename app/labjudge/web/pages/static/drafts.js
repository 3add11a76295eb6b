// What is typed into a form stays in this tab until the server has taken it, so it outlives a change of language, an
// ended session, a refusal, and the saving of another form. Passwords and chosen files are never kept.
//
// A draft is {fields: [{name, box, value, shown}], sent}, filed under its form's address. `box` tells apart checkboxes
// that share a name. `shown` is the stored value that the typing began from, by which the server sees a conflict.

const STORE = "labjudge-drafts";
const { user, saved, draftRestored, draftSent, draftDiscard } = document.body.dataset;

function read() {
  try {
    const store = JSON.parse(sessionStorage.getItem(STORE));
    if (store && (!user || store.user === user)) return store;
  } catch {} // storage is turned off
  return { user, drafts: {} };
}

function change(how) {
  const store = read();
  how(store);
  try {
    sessionStorage.setItem(STORE, JSON.stringify(store));
  } catch {} // or is full
}

// Through attributes, as a field named "action" or "method" hides the form's property.
const addressOf = (form) => form.getAttribute("action");
const isKept = (form) => user && form?.matches("[method=post][action]") && !form.querySelector("[type=password]");
const isBox = (field) => field.type === "checkbox" || field.type === "radio";
const valueOf = (field) => (isBox(field) ? field.checked : field.value);
const boxOf = (field) => (isBox(field) ? field.value : null);
const fieldsOf = (form) => [...form.querySelectorAll("textarea, select, input:not([type=hidden], [type=file])")];

function servedValue(field) {
  if (!field.options) return isBox(field) ? field.defaultChecked : field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
}

function keep(form) {
  const shown = JSON.parse(form.elements.shown?.value ?? "{}");
  // A refused form is served with the typing in it, which is no more saved than before.
  const differs = (field) => {
    const stored = shown[field.name];
    if (stored === undefined) return valueOf(field) !== servedValue(field) || (form.matches("[data-refused]") && valueOf(field));
    return valueOf(field) !== (isBox(field) ? [stored].flat().includes(field.value) : stored);
  };
  const fields = fieldsOf(form)
    .filter(differs)
    .map((field) => ({ name: field.name, box: boxOf(field), value: valueOf(field), shown: shown[field.name] }));
  change((store) => (store.drafts[addressOf(form)] = fields.length ? { fields } : undefined));
}

function restore(form, draft) {
  const shown = JSON.parse(form.elements.shown?.value ?? "{}");
  let restored = false;
  for (const kept of draft.fields) {
    const field = fieldsOf(form).find((each) => each.name === kept.name && boxOf(each) === kept.box);
    if (!field || kept.value === servedValue(field)) continue;
    field[isBox(field) ? "checked" : "value"] = kept.value;
    if (typeof kept.shown === "string") shown[kept.name] = kept.shown;
    field.closest("details")?.setAttribute("open", "");
    restored = true;
  }
  if (restored) announce(form, draft.sent ? draftSent : draftRestored, JSON.stringify(shown));
}

function announce(form, words, shown) {
  const carried = form.elements.shown ?? {};
  const served = carried.value;
  carried.value = shown;
  const notice = Object.assign(document.createElement("p"), { className: "notice info draft", role: "status" });
  const discard = Object.assign(document.createElement("button"), { type: "button", className: "button small" });
  discard.append(draftDiscard);
  discard.addEventListener("click", () => {
    form.reset();
    carried.value = served;
    change((store) => delete store.drafts[addressOf(form)]);
    notice.remove();
  });
  notice.append(words, discard);
  const heading = form.querySelector(":scope > h2");
  heading ? heading.after(notice) : form.prepend(notice);
}

document.addEventListener("input", (event) => isKept(event.target.form) && keep(event.target.form));

// On the window, so that a question which was answered "no" has cancelled the event by now.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.submitter?.matches("[data-saves-nothing]")) return;
  const address = addressOf(event.target);
  change((store) => (address === "/sign-out" ? (store.drafts = {}) : (store.sending = address)));
});

addEventListener("pageshow", (event) => {
  const [arrival] = performance.getEntriesByType("navigation");
  const wentBack = event.persisted || arrival.type === "back_forward";
  // A form that is taken leads on to another page; if that is the sign-in page, there is no user.
  const taken = user && !wentBack && (arrival.redirectCount > 0 || saved !== undefined);
  change((store) => {
    if (taken && store.drafts[store.sending]) store.drafts[store.sending].sent = true;
    delete store.sending;
  });
  for (const form of [...document.forms].filter(isKept)) {
    const draft = read().drafts[addressOf(form)];
    form.querySelector(".draft")?.remove();
    if (draft && !draft.sent) {
      restore(form, draft);
    } else if (wentBack) {
      // What was sent is not offered for sending again, but for a program, which its author comes back to mend.
      form.reset();
      if (draft && form.matches("[data-keep-sent]")) restore(form, draft);
    }
  }
});
