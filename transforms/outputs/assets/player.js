// The player's controls, and the walk through a playlist.
class Player {
  static EARLY = 0.07; // a range is left this long before its end, or a late tick would overrun it
  line = null;
  excerpt = null; // a quotation that was clicked: { element, ranges }. Playing stops after it.

  constructor(tracks) {
    this.sound = new Sound(tracks, () => this.update());
    byId("play").onclick = () => this.toggle();
    byId("previous").onclick = () => this.step(-1);
    byId("next").onclick = () => this.step(1);
    byId("now").onclick = () => (current ? revealCurrent() : this.toggle());
    byId("speed").onchange = ({ target }) => (this.sound.speed = +target.value);
    byId("position").oninput = ({ target }) => {
      this.cue(this.playlist.timeAt(+target.value));
      revealCurrent();
    };
  }

  // If the current line is dropped, the next one that stays takes its place.
  arrange() {
    const seamless = !byId("everything");
    this.playlist = showsEverything() ? new WholeMeeting() : new Playlist(isKept, seamless);
    byId("position").max = this.playlist.seconds;
    if (!this.line || isPlayed(this.line)) return this.update();
    const next = this.playlist.lines.find((line) => line.start >= this.line.start);
    if (next) this.cue(next.from, next);
    else this.stop();
  }

  cue(time, line, excerpt = null) {
    this.excerpt = excerpt;
    // Never rest on what is not to be heard: playing would start there.
    const range = this.playlist.ranges.find(({ to }) => time < to) ?? this.playlist.ranges.at(-1);
    this.sound.seek(Math.max(time, range.from));
    this.line = line ?? this.playlist.pieceAt(this.sound.time).line;
    mark(this.line, excerpt?.element);
    this.update();
  }

  play(time, line, excerpt) {
    this.cue(time, line, excerpt);
    revealCurrent();
    this.sound.play();
  }

  // A click on a line or a quotation.
  pick(element) {
    const own = linesOf(element);
    const isUnderWay = element === current?.element && this.sound.time < own.at(-1).to - 0.2;
    if (isUnderWay || (element === current?.element && this.sound.playing)) return this.toggle();
    const isQuotation = element !== own[0].element;
    const excerpt = isQuotation ? { element, ranges: new Playlist((line) => own.includes(line)).ranges } : null;
    const cited = JSON.parse(element.dataset.cites ?? "[]")[0];
    const first = own[0].pieces.find(({ start }) => Math.abs(start - cited) < 0.001) ?? own[0];
    this.play(first.from, own[0], excerpt);
  }

  toggle() {
    if (this.sound.playing) return this.sound.pause();
    if (!this.line) return this.play(this.playlist.ranges[0].from);
    this.sound.play();
    revealCurrent();
  }

  step(by) {
    const queue = this.playlist.lines;
    const at = queue.indexOf(this.line);
    const isAhead = (line, number) => number > at && (at < 0 || line.to > this.sound.time);
    const line = by > 0 ? queue.find(isAhead) : queue[Math.max(at - 1, 0)];
    if (line) this.play(line.from, line);
  }

  stop() {
    this.line = this.excerpt = null;
    mark(null);
    this.sound.pause();
  }

  update() {
    const { sound } = this;
    if (sound.playing) {
      const soon = sound.time + Player.EARLY * sound.speed;
      const range = (this.excerpt ?? this.playlist).ranges.find(({ to }) => soon < to);
      if (!range && this.excerpt) {
        this.excerpt = null;
        return sound.pause();
      }
      if (sound.tracks.every((track) => track.error)) return sound.pause();
      if (!range || !sound.sounding.length) return this.stop();
      if (sound.time < range.from - 0.05) sound.seek(range.from);
      if (!this.excerpt) mark((this.line = this.playlist.pieceAt(sound.time, this.line).line));
    }
    this.show();
  }

  show() {
    const { line, playlist, sound } = this;
    if (document.body.classList.contains("playing") !== sound.playing) {
      document.body.classList.toggle("playing", sound.playing);
      byId("play").setAttribute("aria-label", sound.playing ? "Pause" : "Play");
      byId("play").querySelector("use").setAttribute("href", sound.playing ? "#icon-pause" : "#icon-play");
    }
    const elapsed = line ? playlist.elapsedAt(sound.time) : 0;
    const progress = `${clock(elapsed)} / ${clock(round(playlist.seconds))}`;
    byId("position").value = elapsed;
    byId("position").setAttribute("aria-valuetext", progress);
    setText(byId("elapsed"), progress);
    const now = line ? [clock(line.start), textOf(".speaker", line.element)] : ["Listen"];
    setText(byId("now"), now.filter(Boolean).join(" · "));
    showPlayhead(line ? sound.time - playlist.pieceAt(sound.time, line).shift : undefined);
  }
}

// Space pauses whatever was clicked last. It is left to a field that takes text, and to a control
// that got the focus in any other way.
function connectKeys(player) {
  let clicked = null;
  const isTyping = (target) => target.isContentEditable || target.matches("textarea, form input");
  const ownsSpace = (target) =>
    isTyping(target) || (target.matches("button, select, summary, [type=checkbox], [type=file]") && !target.contains(clicked));
  addEventListener("pointerdown", ({ target }) => (clicked = target.closest("label")?.control ?? target));
  addEventListener("keyup", (event) => {
    if (event.key === " " && !ownsSpace(event.target)) event.preventDefault(); // or Firefox clicks
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (key === "Tab") clicked = null;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === " " && !ownsSpace(target)) event.repeat || player.toggle();
    else if (by && !target.matches("textarea, select, input:not([type=checkbox])")) player.step(by);
    else return;
    event.preventDefault();
  });
}

// A recording with pictures shows above the player, once it is known to have them.
function connectScreen(videos) {
  for (const video of videos) {
    video.controls = false;
    video.hidden = true;
    video.title = "Click for the full screen";
    video.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : video.requestFullscreen());
    video.onloadedmetadata = () => {
      video.hidden = !video.videoWidth;
      byId("screen").hidden = videos.every((each) => each.hidden);
    };
    byId("screen").lastChild.append(video);
  }
}
