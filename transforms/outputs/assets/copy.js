// Copy: the report at its present length, as plain text and as rich text, for mail and chat.
function summaryToCopy() {
  const make = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };
  const tidy = (element) => element.textContent.trim().replace(/\s+/g, " ");
  const [title, ...opening] = all("h1, .facts, .about, header .caveat").map(tidy);
  const text = [title, ...opening];
  const rich = [make("h2", title), ...opening.map((each) => make("p", each))];
  for (const section of all(".outcomes, .part")) {
    const kept = all(".line:not([hidden], [data-quotation])", section);
    if (!kept.length) continue;
    const heading = tidy(section.querySelector("h2"));
    const items = kept.map((line) => {
      const speaker = textOf(".speaker", line);
      const who = speaker ? [make("b", `${speaker}:`), " "] : [];
      const status = all(".status bdi", line).map(tidy).join("; ");
      return make("li", `${textOf("time", line)} `, ...who, textOf(".words, .wordless", line), status && ` (${status})`);
    });
    text.push("", heading, ...items.map((item) => `- ${item.textContent}`));
    rich.push(make("h3", heading), make("ul", ...items));
  }
  return { "text/plain": `${text.join("\n")}\n`, "text/html": make("div", ...rich).innerHTML };
}

byId("copy").onclick = async () => {
  notify((await copy(summaryToCopy())) ? "Copied the summary." : "This browser did not allow copying.");
};
