// Connects the parts, for both pages.
const tracks = all("audio, video");
const player = tracks.length ? new Player(tracks) : null;
const embeddedSound = tracks[0]?.matches('[src^="data:"]') ? useEmbeddedSound(tracks[0]) : null;

function applyLength({ target } = {}) {
  const follows = current && (inView(current.element) || target === byId("everything"));
  showLength();
  if (player) player.arrange();
  else if (current?.element.hidden) mark(null);
  if (follows) revealCurrent();
}

// Marks a line without playing it. One that is quoted above is marked there.
function goTo(line) {
  const element = line.element.hidden ? line.quotation : line.element;
  player?.cue(line.from, line);
  mark(line, element);
  showPlayhead(line.start);
  revealCurrent();
}

function goToAddress() {
  const time = location.hash.match(/^#t=(\d+(?:\.\d+)?)$/)?.[1];
  if (!time) return;
  // A link gives an utterance's start, rounded, which may fall in the one before it.
  const played = pieces.filter((piece) => isPlayed(piece.line));
  const piece = played.find(({ start }) => Math.abs(start - time) < 0.01) ?? nearest(played, +time).piece;
  goTo(piece.line);
}

function pickFromTimeline({ currentTarget: lane, clientX, pointerType }) {
  const { left, width } = lane.querySelector(".track").getBoundingClientRect();
  if (clientX < left || clientX > left + width) return;
  const time = ((clientX - left) / width) * meetingSeconds;
  const slack = ((pointerType === "touch" ? 8 : 2) / width) * meetingSeconds;
  const own = pieces.filter((piece) => !lane.dataset.lane || piece.lane === +lane.dataset.lane);
  const { piece, away } = nearest(own.filter(({ line }) => isPlayed(line)), time);
  if (removed.some(([start, end]) => start < time && time < end)) notify(`${clock(time)} was removed.`);
  else if (away <= slack) {
    // A block that is only a few pixels wide plays from its start.
    const isInside = !away && time - piece.start > 2 * slack;
    if (player) player.play(isInside ? time + piece.shift : piece.from, piece.line);
    else goTo(piece.line);
  } else if (showsEverything()) player ? player.play(time) : goTo(nearest(pieces, time).piece.line);
  else if (nearest(own, time).away <= slack || byId("everything")) notify(`${clock(time)} is left out at this length.`);
  else notify(`What is said at ${clock(time)} is not in this file, which holds only the highlights.`);
}

function makeRoomForDock() {
  document.body.style.setProperty("--dock", `${dock.offsetHeight}px`);
  if (current && inView(current.element, innerHeight)) revealCurrent();
}

// Times become buttons only here, so that a page without scripts has none that does nothing.
function addPlayButton(when) {
  const button = Object.assign(document.createElement("button"), { className: "when" });
  button.setAttribute("aria-label", `Play from ${when.textContent}`);
  button.append(...when.children);
  when.replaceWith(button);
}

if (player) {
  all(".when").forEach(addPlayButton);
  connectFiles(player);
  connectScreen(all("video"));
  connectKeys(player);
  document.querySelector("main").addEventListener("click", ({ target }) => {
    const element = target.closest(".line");
    // Selecting words to copy them is not a request to play.
    if (element && (target.closest(".when") || getSelection().isCollapsed)) player.pick(element);
  });
}
if (matchMedia("(max-width: 42rem)").matches) timeline.open = false;
for (const lane of all(".lane:has(.track)")) lane.onclick = pickFromTimeline;
for (const id of ["length", "everything"]) byId(id)?.addEventListener("input", applyLength);
new ResizeObserver(makeRoomForDock).observe(dock);
addEventListener("hashchange", goToAddress);
applyLength();
showLinks();
// Last of all, when the page's own scripts have laid it out.
queueMicrotask(goToAddress);
// A click on a written line shows the words that it rests on.
for (const proof of all(".proof")) {
  proof.closest(".line").addEventListener("click", (event) => {
    if (proof.contains(event.target)) event.stopPropagation();
    else if (getSelection().isCollapsed) proof.open = true;
  });
}
