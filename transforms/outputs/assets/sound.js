// Several media elements played as one. Participants' files start together and can end apart.
// The parts of one recording each have a start, and follow each other.
class Sound {
  static DRIFT = 0.2; // seconds, after which a track is brought back in step
  time = 0;
  speed = 1;
  playing = false;
  loaded = new Set(); // and moved to `time`, which readyState would say too soon

  constructor(tracks, onChange) {
    this.tracks = tracks;
    this.onChange = onChange;
    for (const track of tracks) {
      track.addEventListener("emptied", () => this.loaded.delete(track));
      track.addEventListener("loadedmetadata", () => {
        track.currentTime = this.timeIn(track);
        this.loaded.add(track);
      });
      // A phone's lock screen, media keys and unplugged headphones act on the elements.
      track.addEventListener("play", () => track.paused || this.playing || this.play());
      track.addEventListener("pause", () => {
        if (track.paused && !track.ended && this.sounding.includes(track)) this.pause();
      });
    }
  }

  timeIn(track) {
    return Math.max(this.time - (track.dataset.start ?? 0), 0);
  }

  // The tracks that reach this far, the longest first. One that has not loaded yet may.
  get sounding() {
    if (this.tracks[0]?.dataset.start) {
      const length = (track) => Math.min(track.duration || Infinity, JSON.parse(track.dataset.seconds)[1]);
      const part = this.tracks.find((track) => this.timeIn(track) <= length(track) - 0.05);
      return part && !part.error ? [part] : [];
    }
    const reaching = this.tracks.filter((track) => !track.error && !(this.time > track.duration - 0.05));
    return reaching.sort((a, b) => b.duration - a.duration);
  }

  seek(time) {
    this.time = time;
    for (const track of this.loaded) track.currentTime = this.timeIn(track);
    this.apply();
  }

  play() {
    this.playing = true;
    // Nothing is fetched until now.
    for (const track of this.tracks.filter(({ preload }) => preload === "none")) {
      track.preload = "auto";
      track.load();
    }
    // timeupdate comes only four times a second, which would let the next words slip through.
    this.timer ??= setInterval(() => this.tick(), 30);
    this.apply();
    this.onChange();
  }

  pause() {
    this.playing = false;
    clearInterval(this.timer);
    this.timer = null;
    this.apply();
    this.onChange();
  }

  get waiting() {
    const isReady = (track) => this.loaded.has(track) && !track.seeking && track.readyState > track.HAVE_METADATA;
    return !this.sounding.every(isReady);
  }

  tick() {
    const [leader, ...others] = this.sounding;
    if (leader && !this.waiting) {
      this.time = leader.currentTime + +(leader.dataset.start ?? 0);
      for (const track of others) {
        const isAdrift = !track.ended && Math.abs(track.currentTime - this.time) > Sound.DRIFT;
        if (isAdrift) track.currentTime = this.time;
      }
    }
    this.apply();
    this.onChange();
  }

  apply() {
    const sounding = this.playing ? this.sounding : [];
    // All stand still until the slowest is ready, or it would never catch up.
    const rate = sounding.length > 1 && this.waiting ? 0 : this.speed;
    for (const track of this.tracks) {
      if (track.playbackRate !== rate) track.playbackRate = rate;
      if (!sounding.includes(track)) track.paused || track.pause();
      // An ended track would start over. One that does not load is reported by its error event.
      else if (track.paused && this.loaded.has(track) && (track.seeking || !track.ended)) track.play().catch(() => {});
    }
  }
}
