// Download: the sound at the present length, cut from the MP3 that highlights.py wrote. At its
// constant bit rate, every frame has the same size.
const MP3 = { rate: 16000, samples: 576, bytes: 144, header: 4, sideInfo: 9, delay: 1105 };
const FRAMES_BETWEEN = 12; // of silence: nearly half a second

function cutSound(bytes, ranges) {
  const start = 36 * (bytes[2] >> 4); // the tag's frame, whose size follows from its bit rate
  const frameAt = (time) => Math.floor((time * MP3.rate + MP3.delay) / MP3.samples);
  const frames = (from, to) => bytes.slice(start + from * MP3.bytes, start + to * MP3.bytes);
  const silence = new Uint8Array(MP3.bytes);
  silence.set(frames(0, 1).subarray(0, MP3.header));
  const stretches = ranges.flatMap(({ from, to }) => {
    const first = frameAt(from) - 2;
    const stretch = frames(Math.max(first, 0), frameAt(to) + 1);
    // A frame's data may begin in the two before it. Those come along, but are made silent.
    for (const number of first > 0 ? [0, 1] : []) {
      const at = number * MP3.bytes + MP3.header;
      stretch.fill(0, at, at + MP3.sideInfo);
      stretch[at] = number * (MP3.bytes - MP3.header - MP3.sideInfo); // how far back its data begins
    }
    return [stretch, ...Array(FRAMES_BETWEEN).fill(silence)];
  });
  return new Blob(stretches, { type: "audio/mpeg" });
}

if (embeddedSound) {
  const link = byId("download");
  const offer = () => {
    if (link.href !== tracks[0].src) URL.revokeObjectURL(link.href);
    link.href = lines.every(isKept) ? tracks[0].src : URL.createObjectURL(cutSound(embeddedSound, player.playlist.ranges));
  };
  byId("length")?.addEventListener("input", offer);
  offer();
  link.hidden = false;
}
