const byId = (id) => document.getElementById(id);
const table = document.querySelector("table");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const rowsAtATime = +table.dataset.rowsAtATime;
const LINES_AT_FIRST = 3;
const FIELDS = ["q", "since", "until"];
const commonWords = new Set(byId("q").dataset.common.match(WORD));
const collator = new Intl.Collator(undefined, { numeric: true });

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
}

const meetings = [...body.rows].map((row, place) => {
  const [first, date, length, summary] = row.children;
  const numbers = [date, length, summary].map((cell) => cell.getAttribute("data-sort"));
  return {
    row,
    place,
    id: row.getAttribute("data-id"),
    keys: [first.firstChild.textContent, ...numbers.map((number) => (number ? +number : null))],
    day: date.getAttribute("data-day"),
    blocks: [], // of lines: the chosen ones and, with an explorer, the rest
  };
});
const meetingsById = new Map(meetings.map((meeting) => [meeting.id, meeting]));

// As the rows have it: by UTF-8 bytes, where a lone surrogate stands for a byte of a file's name.
const escapedId = (id) =>
  id.replace(/[^\w.~/-]/gu, (letter) => {
    const bytes = /\p{Surrogate}/u.test(letter) ? [letter.charCodeAt(0) & 0xff] : new TextEncoder().encode(letter);
    return [...bytes].map((byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`).join("");
  });

// What a row says of its meeting, a fact to a line.
function listedOf(meeting) {
  const [first, date] = meeting.row.children;
  const facts = [...first.querySelectorAll("bdi, .failure"), date.firstChild].map((node) => node?.textContent);
  return fold([...facts, meeting.day, meeting.about].join("\n"));
}

// The view is kept in the address, and the place in the history, so that Back returns to both.
// A meeting's link to this page ends in #back, which stands for the view that this tab last had.
const LAST_VIEW = `prosum ${location.pathname.replace(/index\.html$/, "")}`;

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // a browser that blocks cookies refuses this too
  }
}

if (location.hash === "#back") {
  const [state, hash] = JSON.parse(withStorage((storage) => storage.getItem(LAST_VIEW))) ?? [null, ""];
  setView(state, hash);
}

function setView(state, hash) {
  history.replaceState(state, "", location.href.split("#")[0] + (hash && `#${hash}`));
  withStorage((storage) => storage.setItem(LAST_VIEW, JSON.stringify([state, hash])));
}

const view = new URLSearchParams(location.hash.slice(1));
let sort = /^[0-3][ad]$/.test(view.get("sort")) ? view.get("sort") : "1d"; // a column and a direction
let limit = history.state?.limit ?? rowsAtATime;
let unfolded = new Set(history.state?.unfolded);
let returnTo = history.state?.scrolled;
history.scrollRestoration = "manual";

function remember() {
  const kept = FIELDS.map((id) => [id, byId(id).value]);
  kept.push(["failed", byId("failed").checked && "1"], ["sort", sort !== "1d" && sort]);
  const hash = String(new URLSearchParams(kept.filter(([, value]) => value)));
  const state = { limit, unfolded: [...unfolded], scrolled: returnTo ?? scrollY };
  setView(state, hash);
}

// Speech comes from scripts beside the page. The lines are large, so they wait for a search.
let loading = 0;
let lineFiles = [];
let isShowDue = false;

function load(name, isNeeded) {
  const done = ({ type }) => {
    if (type === "error" && isNeeded) byId("unheard").hidden = false;
    loading--;
    if (!loading) show();
    else if (!isShowDue) setTimeout(() => isShowDue && show(), 400);
    isShowDue = loading > 0;
  };
  loading++;
  document.head.append(element("script", { src: `search/${name}`, onload: done, onerror: done }));
}

function loadLines() {
  // Whoever serves only the summaries leaves the other lines out.
  for (const name of lineFiles.splice(0)) load(name, name.endsWith(".chosen.js"));
}

window.prosumContents = ([, segments]) => {
  for (const [name, entries, , , sizes] of segments) {
    lineFiles.push(...Object.keys(sizes).filter((end) => end.endsWith(".js")).map((end) => name + end));
    for (const [id, about, ...rest] of entries) Object.assign(meetingsById.get(escapedId(id)) ?? {}, { about, isUntimed: rest.at(-1) === true, listed: null });
  }
};

window.prosumLines = ([isChosen, held]) => {
  for (const [id, starts, names, speakers, text] of held) {
    meetingsById.get(escapedId(id))?.blocks.push({ isChosen, starts, names, speakers, text, folded: fold(text) });
  }
};

// The terms that its row does not hold must all be said in one line.
const unlisted = (meeting, terms) => terms.filter(({ listed }) => !listed.test((meeting.listed ??= listedOf(meeting))));

function matches(meeting, terms) {
  const wanted = unlisted(meeting, terms);
  return !wanted.length || meeting.blocks.some(({ folded }) => isSaid(folded, wanted));
}

// The meetings with every term or, failing that, with all but the common ones, as in a question.
// Failing that too, those with some, where a term weighs more the fewer meetings have it.
function search(among, typed) {
  const telling = typed.filter(({ isCommon }) => !isCommon);
  for (const terms of [typed, ...(telling.length && telling.length < typed.length ? [telling] : [])]) {
    const found = among.filter((meeting) => matches(meeting, terms));
    if (found.length || loading) return { found, terms, worth: (meeting) => titleWorth(meeting, terms) };
  }
  const weights = new Map();
  for (const term of telling.length > 1 ? telling : []) {
    const holding = among.filter((meeting) => matches(meeting, [term]));
    term.weight = Math.log(1 + among.length / holding.length);
    for (const meeting of holding) weights.set(meeting, (weights.get(meeting) ?? 0) + term.weight);
  }
  const found = among.filter((meeting) => weights.has(meeting));
  return { found, terms: telling, isPartial: true, worth: (meeting) => weights.get(meeting) + titleWorth(meeting, telling) };
}

function titleWorth(meeting, terms) {
  meeting.title ??= fold(meeting.keys[0]);
  return terms.filter(({ listed, said }) => listed.test(meeting.title) || said.test(meeting.title)).length;
}

function hitsOf(meeting, terms, isPartial) {
  const wanted = unlisted(meeting, terms);
  const hits = meeting.blocks.flatMap((block) => {
    const texts = block.text.split("\n");
    return block.folded.split("\n").flatMap((line, at) => {
      const isHeld = ({ said }) => said.test(line);
      if (!(isPartial ? terms.some(isHeld) : (wanted.length ? wanted : terms).every(isHeld))) return [];
      const held = terms.filter(isHeld).reduce((sum, { weight }) => sum + (weight ?? 1), 0);
      return [{ held, isChosen: block.isChosen, start: block.starts[at], speaker: block.names[block.speakers[at]], text: texts[at] }];
    });
  });
  return hits.sort((a, b) => b.held - a.held || b.isChosen - a.isChosen || a.start - b.start);
}

function hitRow(meeting, terms, isPartial) {
  const hits = hitsOf(meeting, terms, isPartial);
  if (!hits.length) return [];
  const items = hits.slice(0, unfolded.has(meeting.id) ? Infinity : LINES_AT_FIRST).map((hit) => {
    const page = hit.isChosen ? meeting.row.querySelector("a").getAttribute("href") : `meetings/${meeting.id}/explorer.html`;
    const words = element("span", {}, element("bdi", {}, ...marked(hit.text, terms)));
    if (hit.speaker) words.prepend(element("b", {}, element("bdi", {}, hit.speaker), ": "));
    const href = page.endsWith(".html") ? `${page}#t=${hit.start}` : page;
    return element("li", {}, element("a", { href }, element("time", {}, meeting.isUntimed ? "" : clock(hit.start)), words));
  });
  const cell = element("td", { colSpan: headers.length }, element("ul", {}, ...items));
  if (items.length < hits.length) {
    const onclick = () => {
      unfolded.add(meeting.id);
      show();
      meeting.row.nextSibling.querySelectorAll("a")[LINES_AT_FIRST].focus({ preventScroll: true });
    };
    cell.append(element("button", { onclick }, `All ${hits.length.toLocaleString("en")} lines`));
  }
  return [element("tr", { className: "hits" }, cell)];
}

// Only the rows on show stay in the document, which keeps a large archive quick.
function show() {
  isShowDue = false;
  const typed = termsOf(byId("q").value, commonWords);
  const [since, until, onlyFailed] = [byId("since").value, byId("until").value, byId("failed").checked];
  if (typed.length) loadLines();
  const among = meetings.filter(
    (meeting) =>
      (!since || meeting.day >= since) &&
      (!until || (meeting.day && meeting.day <= until)) &&
      (!onlyFailed || meeting.row.querySelector(".failure")),
  );
  const { found, terms, isPartial, worth } = search(among, typed);
  // The best matches come first, unless the reader has chosen an order.
  if (terms.length && sort === "1d") {
    const worths = new Map(found.map((meeting) => [meeting, worth(meeting)]));
    found.sort((a, b) => worths.get(b) - worths.get(a));
  }
  byId("partial").hidden = !(isPartial && found.length);
  const shown = found.slice(0, limit);
  for (const { row, about } of shown) {
    row.hidden = false;
    if (about && !row.querySelector(".about")) row.querySelector(".title").after(element("p", { className: "about", dir: "auto" }, about));
  }
  const focused = document.activeElement;
  body.replaceChildren(...shown.flatMap((meeting) => [meeting.row, ...(terms.length ? hitRow(meeting, terms, isPartial) : [])]));
  focused.focus({ preventScroll: true });
  byId("more").hidden = shown.length === found.length;
  const [some, total] = [shown.length, found.length].map((count) => count.toLocaleString("en"));
  const outcome = found.length ? `Showing ${some} of ${total}` : "No meetings found";
  table.ariaBusy = loading > 0;
  byId("count").textContent = loading && terms.length ? "Searching what was said…" : outcome;
  if (returnTo !== undefined) scrollTo(0, returnTo);
  if (!loading) returnTo = undefined;
}

function showFromTheTop() {
  [limit, unfolded, returnTo] = [rowsAtATime, new Set(), undefined];
  show();
  remember();
}

// Blanks go last either way.
function arrange() {
  const [column, sign] = [+sort[0], sort[1] === "a" ? 1 : -1];
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = column === 0 ? collator.compare : (a, b) => a - b;
  meetings.sort((one, other) => {
    const [a, b] = [one.keys[column], other.keys[column]];
    return (a === null || b === null ? (a === null) - (b === null) : compare(a, b) * sign) || one.place - other.place;
  });
}

// Titles start from A, and numbers from the largest.
headers.forEach((header, column) => {
  header.querySelector("button")?.addEventListener("click", () => {
    const ascending = +sort[0] === column ? sort[1] === "d" : column === 0;
    sort = column + (ascending ? "a" : "d");
    arrange();
    showFromTheTop();
  });
});
for (const id of [...FIELDS, "failed"]) byId(id).addEventListener("input", showFromTheTop);
byId("q").addEventListener("focus", loadLines);
byId("more").addEventListener("click", () => {
  const firstNew = limit;
  limit += rowsAtATime;
  show();
  body.querySelectorAll("[data-id]")[firstNew].querySelector("a")?.focus({ preventScroll: true });
});
// On a click as well, because a page that is being left may no longer write its history.
for (const event of ["click", "scrollend", "pagehide"]) addEventListener(event, remember);
addEventListener("hashchange", () => location.reload());

for (const id of FIELDS) byId(id).value = view.get(id) ?? "";
byId("failed").checked = view.has("failed");
arrange();
// It names the other files, so a copy that a browser kept would name some that are gone.
load(`prosum-contents.js${location.protocol === "file:" ? "" : `?${Date.now()}`}`, true);
show();
