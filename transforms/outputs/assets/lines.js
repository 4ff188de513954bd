// The lines of the page: which are kept, which is current, and keeping that one in view.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const dock = document.querySelector(".dock");
const timeline = document.querySelector(".timeline");
const meetingSeconds = +timeline.dataset.seconds;
let removed, lines, pieces;

// In time order. A piece is an utterance: `start` and `end` are the meeting's times, which `shift`
// turns into the sound's. `from` and `to` are the sound's times, with margins.
function readLines() {
  removed = JSON.parse(byId("everything")?.dataset.removed ?? "[]");
  lines = all(".part .line").map((element) => {
    const line = { element, place: +element.dataset.place, quotation: byId(element.dataset.quotation) };
    line.pieces = JSON.parse(element.dataset.pieces).map((piece) => ({ ...piece, line }));
    const latest = (time) => Math.max(...line.pieces.map((piece) => piece[time]));
    const [{ start, from }] = line.pieces;
    return Object.assign(line, { start, from, end: latest("end"), to: latest("to") });
  });
  pieces = lines.flatMap((line) => line.pieces).sort((a, b) => a.start - b.start);
}

readLines();
let current = null; // { line, element }: an outcome's line can be marked where it is quoted

const showsEverything = () => byId("everything")?.checked ?? false;
const isKept = (line) => line.place <= (byId("length")?.value ?? Infinity);
const isPlayed = (line) => showsEverything() || isKept(line);
const textOf = (selector, within) => within.querySelector(selector)?.textContent;
// What an element on the page stands for: a quotation can hold several lines, or cite them.
function linesOf(element) {
  const cites = JSON.parse(element.dataset.cites ?? "[]");
  const isCited = ({ start }) => cites.some((time) => Math.abs(time - start) < 0.001);
  return lines.filter((line) => [line.element, line.quotation].includes(element) || line.pieces.some(isCited));
}

// These three follow core/wording.py, so that the page agrees with the other files.
const round = (number) => (number % 1 === 0.5 ? 2 * Math.round(number / 2) : Math.round(number));

const fileLines = JSON.parse(document.querySelector("header").dataset.lines); // if it has no times

function clock(seconds) {
  if (fileLines.length) return `line ${(fileLines.findLast(([start]) => start <= seconds + 0.001) ?? fileLines[0])[1]}`;
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
}

function duration(seconds) {
  const whole = Math.max(round(seconds), seconds ? 1 : 0);
  const [count, large, small] = whole < 600 ? [whole, "min", "s"] : [round(whole / 60), "h", "min"];
  const parts = [count >= 60 && `${Math.floor(count / 60)} ${large}`, count % 60 && `${count % 60} ${small}`];
  return parts.filter(Boolean).join(" ") || "0 s";
}

function secondsOf(some) {
  return +some.reduce((sum, piece) => sum + piece.end - piece.start, 0).toFixed(3);
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function notify(text) {
  setText(byId("notice"), text);
  clearTimeout(notify.timer);
  notify.timer = setTimeout(() => setText(byId("notice"), ""), 6000);
}

// A line that is quoted above shows in its place only while it plays, or in the whole transcript.
function showLines(some) {
  const everything = showsEverything();
  for (const line of some) {
    const isRepeat = line.quotation && line.element !== current?.element;
    line.element.classList.toggle("left-out", !isKept(line));
    line.element.hidden = !everything && Boolean(isRepeat || !isKept(line));
  }
  for (const part of all(".part")) {
    part.hidden = !part.querySelector(".line:not([hidden])");
    const isListed = everything || part.querySelector(".line:not([hidden], [data-quotation])");
    document.querySelector(`nav [href="#${part.id}"]`)?.toggleAttribute("hidden", !isListed);
  }
}

function showLength() {
  document.body.classList.toggle("everything", showsEverything());
  showLines(lines);
  for (const block of all(".mark")) block.classList.toggle("left-out", !isKept({ place: +block.dataset.place }));
  const kept = pieces.filter((piece) => isKept(piece.line));
  const total = fileLines.length ? `${kept.length} of ${pieces.length}` : duration(secondsOf(kept));
  for (const element of all(".total")) setText(element, total);
  byId("length")?.setAttribute("aria-valuetext", total);
}

const room = () => innerHeight - dock.offsetHeight;

function inView(element, height = room()) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < height;
}

function revealCurrent() {
  if (!current) return;
  const { top, bottom, height } = current.element.getBoundingClientRect();
  if (top < 0 || bottom > room()) scrollBy(0, top - Math.max((room() - height) / 3, 0));
}

// Follows along only for a reader who was watching the last line.
function mark(line, element) {
  if (line === current?.line && (!element || element === current.element)) return;
  const previous = current;
  const wasWatching = previous && inView(previous.element);
  element ??= line?.element.hidden && line.quotation && inView(line.quotation) ? line.quotation : line?.element;
  current = line && { line, element };
  previous?.element.removeAttribute("aria-current");
  element?.setAttribute("aria-current", "true");
  if (element?.matches(".rest")) element.closest(".part").classList.remove("folded");
  showLines([previous?.line, line].filter(Boolean));
  if (wasWatching) revealCurrent();
}

function showPlayhead(time) {
  if (time === undefined) timeline.removeAttribute("style");
  else timeline.style.setProperty("--played", `${((100 * time) / meetingSeconds).toFixed(1)}%`);
}

// The piece nearest to a time in the meeting, and how far off it is.
function nearest(some, time) {
  const away = (piece) => Math.max(piece.start - time, time - piece.end, 0);
  const piece = some.reduce((best, each) => (away(each) <= away(best) ? each : best), some[0]);
  return { piece, away: piece ? away(piece) : Infinity };
}
