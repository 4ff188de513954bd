// Plays down the page, from any line. The sound is in the order of the meetings, not of the page.
const audio = document.querySelector("audio");
const button = document.getElementById("play");
const lines = [...document.querySelectorAll("[data-from]")];
let current = -1;
let timer;

function play(place) {
  lines[current]?.removeAttribute("aria-current");
  current = place < lines.length ? place : -1;
  if (current < 0) return audio.pause();
  lines[current].setAttribute("aria-current", "true");
  lines[current].scrollIntoView({ block: "nearest" });
  audio.currentTime = +lines[current].dataset.from;
  resume();
}

// Pausing before the sound has started rejects the promise, which is no fault.
const resume = () => audio.play().catch(() => {});

// timeupdate alone comes up to a quarter of a second late.
function watch() {
  clearTimeout(timer);
  if (current < 0 || audio.seeking || (audio.paused && !audio.ended)) return;
  const left = +lines[current].dataset.to - audio.currentTime;
  if (left < 0.02 || audio.ended) play(current + 1);
  else timer = setTimeout(watch, left * 1000);
}

function toggle() {
  if (current < 0) play(0);
  else if (audio.paused) resume();
  else audio.pause();
}

for (const event of ["timeupdate", "ended"]) audio.addEventListener(event, watch);
for (const event of ["play", "pause"]) {
  audio.addEventListener(event, () => {
    button.textContent = !audio.paused ? "Pause" : current < 0 ? "Play all" : "Resume";
  });
}
button.addEventListener("click", toggle);
lines.forEach((line, place) => {
  line.addEventListener("click", ({ target }) => {
    // Dragging over a line's words to select them ends in a click too.
    const isSelecting = !target.closest("button") && !getSelection().isCollapsed;
    if (!isSelecting && !target.closest("a")) place === current ? toggle() : play(place);
  });
});
audio.controls = false;
