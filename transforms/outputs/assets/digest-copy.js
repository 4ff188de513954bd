// Copy: the digest as plain text and as rich text, for mail and chat. Its links would not open there.
const copyButton = document.getElementById("copy");
copyButton.onclick = async () => {
  const rich = document.createElement("div");
  const text = [];
  for (const each of document.querySelectorAll("h1, .facts, .note:not(.of-sound), h2, h3, li")) {
    const words = each.textContent.trim().replace(/\s+/g, " ");
    const isLine = each.matches("li");
    text.push(isLine ? `- ${words}` : each.matches("h2, h3") ? `\n${words}` : words);
    if (isLine && !rich.lastChild.matches("ul")) rich.append(document.createElement("ul"));
    (isLine ? rich.lastChild : rich).appendChild(document.createElement(each.localName)).append(words);
  }
  const copied = await copy({ "text/plain": `${text.join("\n")}\n`, "text/html": rich.innerHTML });
  document.getElementById("copied").textContent = copied ? "Copied." : "This browser did not allow copying.";
};
