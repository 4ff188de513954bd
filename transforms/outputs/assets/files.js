// Where the sound comes from: inside the page, or from files that the reader finds for it.

// As a blob, the sound can be sought in and downloaded like a file.
function useEmbeddedSound(track) {
  const address = track.getAttribute("src");
  const text = atob(address.slice(address.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  track.preload = "auto";
  track.src = URL.createObjectURL(new Blob([bytes], { type: "audio/mpeg" }));
  return bytes;
}

// Null if the browser cannot play it, and Infinity if the file does not say.
function secondsIn(address) {
  const probe = Object.assign(document.createElement("video"), { preload: "metadata", src: address });
  return new Promise((resolve) => {
    probe.onloadedmetadata = () => resolve(probe.duration);
    probe.onerror = () => resolve(null);
  });
}

// The track that a file is, by its name or size. Failing those, the one that it was chosen for.
function trackFor(file, tracks, chosenFor) {
  const stem = (name) => name.normalize().replace(/\.[^.]*$/, "").toLowerCase();
  const named = tracks.filter((track) => stem(track.dataset.name) === stem(file.name));
  const sized = tracks.filter((track) => +track.dataset.size === file.size);
  const clues = [named.filter((track) => sized.includes(track)), named, sized];
  return clues.find((some) => some.length === 1)?.[0] ?? chosenFor;
}

function whyNot(file, seconds, track) {
  if (!track) return `${file.name} matches none of these. Choose it alone, beside the one that it is.`;
  if (seconds === null) return `This browser cannot play ${file.name}.`;
  const { name, size } = track.dataset;
  const [least, most] = JSON.parse(track.dataset.seconds);
  const fits = +size === file.size || seconds === Infinity || (least - 2 <= seconds && seconds <= most + 2);
  if (fits) return "";
  const expected = least === most ? clock(most) : `${clock(least)} to ${clock(most)}`;
  return `${file.name} lasts ${clock(seconds)}, but ${name} lasts ${expected}.`;
}

function connectFiles({ sound }) {
  const { tracks } = sound;
  const panel = byId("files");
  const rows = all("li", panel);
  const given = new Map();

  function show(refusals = []) {
    const missing = tracks.filter((track) => track.error).map((track) => track.dataset.name);
    const prompt = missing.length ? [`Cannot play ${missing.join(", ")}.`, byId("trouble").dataset.hint] : [];
    const messages = refusals.length ? refusals : prompt;
    setText(byId("trouble"), messages.join(" ") || "Change the files");
    tracks.forEach((track, number) => {
      const state = given.has(track) ? `playing ${given.get(track)}` : "";
      setText(rows[number].querySelector(".state"), track.error ? "missing" : state);
    });
    panel.hidden = false;
    panel.open = panel.classList.toggle("troubled", messages.length > 0);
  }

  async function take(files, chosenFor) {
    const refusals = [];
    for (const file of files) {
      const address = URL.createObjectURL(file);
      const track = trackFor(file, tracks, files.length === 1 ? chosenFor : null);
      const refusal = whyNot(file, await secondsIn(address), track);
      if (refusal) refusals.push(refusal);
      else {
        given.set(track, file.name);
        track.src = address;
      }
    }
    show(refusals);
    if (!panel.open) sound.play();
  }

  tracks.forEach((track, number) => {
    track.addEventListener("error", () => {
      sound.pause();
      show();
    });
    rows[number].querySelector("input").onchange = ({ target }) => {
      take([...target.files], track);
      target.value = ""; // so that the same file can be chosen again
    };
  });
}
