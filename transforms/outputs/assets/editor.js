// Correcting a served meeting by clicking and typing.
const marks = byId("marks");
const edited = (event) => event.target.closest?.("[contenteditable]");
const tidied = (text) => text.replace(/\s+/g, " ").trim();
const live = new Live({ show: showAfresh, isHeld: () => Boolean(document.querySelector("dialog[open]")) });
let typing = null; // { field, before, subject }
let lastStruck = null;

// What a line or an outcome is to the archive. A whole number would stand for a clock time, which
// other lines may show too.
function subjectOf(element) {
  const own = linesOf(element);
  const isOutcome = Boolean(element.closest(".outcomes"));
  const outcome = JSON.parse(byId("editor").dataset.listed)[(isOutcome ? element : own[0].quotation)?.dataset.key];
  const { start } = isOutcome ? outcome : own[0];
  const seen = { start, text: textOf(".words", element) ?? "" };
  const end = Math.max(...own.map((line) => line.end));
  return { start, end, about: { seen, outcome: outcome?.id }, time: start % 1 ? start : start + 0.001, outcome, isOutcome, seen };
}

function makeEditable(page) {
  for (const field of all("h1 bdi, .line .words, .line .wordless, .lane .speaker:not(.unknown)", page)) {
    field.setAttribute("contenteditable", "plaintext-only");
    field.spellcheck = false;
  }
  for (const element of all(".line", page)) {
    // So that a line stays the same element when those around it go.
    if (element.dataset.pieces) element.dataset.key = JSON.parse(element.dataset.pieces)[0].start;
    if (element.dataset.cites) continue; // a written line is nobody's speech
    const who = element.querySelector(".who");
    if (!who.querySelector(".speaker")) who.prepend(Object.assign(document.createElement("bdi"), { className: "speaker" }));
    Object.assign(who.querySelector(".speaker"), { role: "button", tabIndex: 0, title: "Change who says this" });
  }
}

// The sound plays on, and what is being typed stays.
function showAfresh(fresh) {
  makeEditable(fresh);
  if (player) all(".when", fresh).forEach(addPlayButton);
  document.title = fresh.title;
  byId("links").dataset.own = "";
  for (const part of ["header", "main"]) morph(document.querySelector(part), fresh.querySelector(part));
  all("audio, video", fresh).forEach((track, number) => {
    const [own, address] = [tracks[number], track.getAttribute("src")];
    if (own && own.dataset.served !== address) own.src = own.dataset.served = address;
  });
  for (const tick of all("#people input")) tick.checked = tick.defaultChecked;
  for (const lane of all(".lane:has(.track)")) lane.onclick = pickFromTimeline;
  const [playing, marked] = [player?.line, current];
  readLines();
  const again = (line) => line && lines.find(({ element }) => element === line.element);
  current = null;
  if (player) player.line = again(playing);
  if (playing && !player.line) player.stop();
  showLength();
  player?.arrange();
  for (const element of all("[aria-current]")) element.removeAttribute("aria-current");
  current = null;
  if (again(marked?.line)) mark(again(marked.line), marked.element.isConnected ? marked.element : undefined);
  if (marks.isConnected && marks.closest(".line")) offerMarks(marks.closest(".line"));
}

function saveTyped({ field, before, subject }) {
  const isWordless = field.matches(".wordless");
  const text = tidied(field.textContent);
  if (!text || text === tidied(before)) {
    if (!text && !isWordless) live.say(subject ? "To take a line out, use Strike or Dismiss." : "It cannot be empty.");
    setText(field, before);
    live.version = null; // it was passed over if the page changed meanwhile
  } else if (subject) {
    const { time, outcome, isOutcome, about } = subject;
    live.save({ [isOutcome ? outcome.kind : "retype"]: { [time]: text }, ...about }, text);
  } else live.save(field.closest("h1") ? { title: text } : { rename: { [before]: text } }, text);
}

function offerMarks(element) {
  const { outcome, isOutcome } = subjectOf(element);
  const offer = (name, isOffered, label) => {
    marks.children[name].hidden = !isOffered;
    if (label) setText(marks.children[name], label);
  };
  const hasWords = Boolean(element.querySelector(".words"));
  offer("decision", hasWords && outcome?.kind !== "decision", outcome ? "Move to decisions" : "Add as decision");
  offer("action", hasWords && outcome?.kind !== "action", outcome ? "Move to next steps" : "Add as next step");
  offer("details", outcome?.kind === "action");
  offer("dismiss", outcome);
  offer("remove", !element.dataset.cites); // what it cites may lie far apart
  offer("pin", !isOutcome, element.querySelector(".pinned") ? "Unpin" : "Pin");
  marks.hidden = false;
  if (marks.parentNode !== element) element.append(marks);
}

function undo(items) {
  const expected = all("#edits li").map((item) => item.dataset.key).reverse();
  live.save({ undo: items.map((item) => expected.indexOf(item.dataset.key) + 1), expected });
}

function unpin({ start, end }) {
  const pins = all("#edits [data-pin]").filter(({ dataset }) => start - 1 < dataset.pin && dataset.pin < end);
  const exact = pins.filter(({ dataset }) => Math.abs(dataset.pin - start) < 0.005);
  if (exact.length || pins.length === 1) undo(exact.length ? exact : pins);
  else live.say("Undo this pin in the list of changes.");
}

// Whoever talks over a struck line goes with it, and so do the lines that Length hides.
function strike(subject, isRange) {
  const ends = isRange && lastStruck ? [subject, lastStruck] : [subject];
  const start = Math.min(...ends.map((each) => each.start));
  const end = Math.max(...ends.map((each) => each.end), start + 0.01);
  const going = lines.filter((line) => line.start < end - 0.005 && line.end > start + 0.005);
  const unseen = going.filter((line) => line.element.hidden && !line.quotation).length;
  const hidden = unseen ? ` ${unseen} of them ${unseen > 1 ? "are" : "is"} hidden at this length.` : "";
  const question = `Strike ${going.length} lines, from ${clock(start)} to ${clock(end)}?${hidden}`;
  if (going.length > 1 && !confirm(question)) return;
  lastStruck = subject;
  live.save({ remove: [[start, end]], seen: subject.seen });
}

function ask(dialog, values, answered) {
  const form = dialog.querySelector("form");
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value ?? "";
  form.onreset = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    answered(Object.fromEntries(new FormData(form)), event.submitter.name);
  };
  dialog.showModal();
  form.elements[0].select();
}

function askWho(label) {
  const { time, seen } = subjectOf(label.closest(".line"));
  const old = label.textContent;
  const everywhere = byId("naming").querySelector("[name=rename]");
  setText(everywhere, `Every line of ${old}`);
  // Enter presses the first button, even a hidden one.
  everywhere.hidden = !old;
  byId("naming").querySelector("[name=remember]").checked = false;
  ask(byId("naming"), { name: old }, ({ name, remember }, how) => {
    const change = old && how === "rename" ? { rename: { [old]: name } } : { assign: { [time]: name }, seen };
    const isSame = tidied(name) === old;
    if (remember || !isSame) live.save({ ...(isSame || change), remember: remember ? [name] : [] });
  });
}

function onMark({ name }, element, isRange) {
  const subject = subjectOf(element);
  const { time, about, outcome } = subject;
  if (name === "remove") strike(subject, isRange);
  else if (name === "pin" && element.querySelector(".pinned")) unpin(subject);
  else if (name === "details") {
    const { owner, due } = outcome;
    ask(byId("owing"), { owner, due }, (details) => {
      const changed = Object.entries(details).filter(([name, value]) => value !== (outcome[name] ?? ""));
      live.save({ action: { [time]: null }, ...Object.fromEntries(changed), ...about });
    });
  } else live.save({ [name]: ["pin", "dismiss"].includes(name) ? [time] : { [time]: null }, ...about });
}

// These clicks and keys do not reach the player.
function onEditingClick(event) {
  const { target } = event;
  if (target.matches("#marks button")) onMark(target, target.closest(".line"), event.shiftKey);
  else if (target.matches(".line .speaker")) askWho(target);
  else if (target.matches("#edits button")) undo([target.closest("li")]);
  else if (target.matches("#people button")) live.save({ rename: JSON.parse(target.dataset.rename) });
  else if (!edited(event)) return;
  event.stopPropagation();
}

function onEditingKey(event) {
  const { key, target, type } = event;
  if (!target.closest("[contenteditable], dialog, #marks, #editor, .line .speaker")) return;
  event.stopPropagation();
  if (type === "keyup" || event.isComposing) return;
  if (edited(event) && ["Enter", "Escape"].includes(key)) {
    if (key === "Escape") setText(target, typing.before);
    target.blur();
  } else if (target.matches(".line .speaker") && ["Enter", " "].includes(key)) askWho(target);
  else return;
  event.preventDefault();
}

document.addEventListener("click", onEditingClick, { capture: true });
for (const type of ["keydown", "keyup"]) document.addEventListener(type, onEditingKey);
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target, pointerType }) => {
    const element = target.closest?.(".line");
    if (element && pointerType !== "touch") offerMarks(element);
  });
}
document.addEventListener("focusin", (event) => {
  const field = edited(event);
  const element = field?.closest(".line");
  typing = field && { field, before: field.textContent, subject: element && subjectOf(element) };
  if (field?.matches(".wordless")) field.textContent = ""; // it only said how long the line is
});
document.addEventListener("focusout", (event) => {
  if (typing && edited(event)) saveTyped(typing);
  typing = null;
});
addEventListener("beforeunload", (event) => {
  if (typing && typing.field.textContent !== typing.before) event.preventDefault();
});

// A date is whole, but not yet right, while its year is being typed.
byId("dating").onchange = ({ target }) => target.value >= "1900" && live.save({ date: target.value });
byId("dating").onsubmit = (event) => event.preventDefault();
byId("replacing").onsubmit = async (event) => {
  event.preventDefault();
  const { old, new: right } = event.target.elements;
  if (await live.save({ replace: { [old.value]: right.value } })) event.target.reset();
};

byId("people").onchange = async ({ target }) => {
  const question = `Delete ${target.value}’s voice, and take back the names that it gave in every meeting?`;
  if (target.checked) await live.save({ remember: [target.value] });
  else if (confirm(question)) await live.save({ forget: [target.value] });
  target.checked = target.defaultChecked;
};

// The server can decode what this browser cannot.
const everLoaded = new Set();
for (const track of tracks) {
  track.dataset.served = track.getAttribute("src");
  track.addEventListener("loadedmetadata", () => everLoaded.add(track));
}
document.addEventListener(
  "error",
  (event) => {
    const address = event.target.getAttribute?.("src");
    if (!/^recording-\d+$/.test(address)) return;
    event.stopPropagation();
    event.target.src = `${address}.wav`;
    // Only Play loads it at first, and the player may have given up before this event came.
    if (!everLoaded.has(event.target)) player.play(player.sound.time);
  },
  { capture: true },
);
makeEditable(document);
