// The report opens short: the other lines of each topic wait behind a button. Without scripts, and
// on paper, all of them show.
function unfold(parts) {
  for (const part of parts) part.classList.remove("folded");
}

// The button goes, so the focus moves on to the first line that it brought.
function unfoldOnClick(button, parts) {
  button.onclick = () => {
    const [first] = parts.flatMap((part) => all(".folded .rest", part));
    unfold(parts);
    first.tabIndex = -1;
    first.focus({ preventScroll: true });
  };
}

const foldedParts = all(".part:has(.rest)");
for (const part of foldedParts) {
  const count = all(".rest", part).length;
  const more = part.querySelector(".line:not(.rest, [hidden])") ? "more " : "";
  const button = Object.assign(document.createElement("button"), { className: "more scripted" });
  button.textContent = `${count} ${more}line${count > 1 ? "s" : ""}`;
  button.setAttribute("aria-label", `Show ${button.textContent} of ${textOf("h2 bdi", part)}`);
  unfoldOnClick(button, [part]);
  part.querySelector("h2").after(button);
  part.classList.add("folded");
}
byId("folded").hidden = all(".part").length < 2;
unfoldOnClick(byId("unfold"), foldedParts);
// Length works on all the lines, and the browser's Find sees only those on show.
byId("length")?.addEventListener("input", () => unfold(foldedParts));
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "f" && (ctrlKey || metaKey)) unfold(foldedParts);
});
