// A served page: it sends changes one at a time, and keeps itself as the archive now is.

// Makes an element like another. What is the same stays, with its focus and its listeners.
function morph(old, fresh) {
  if (old.isEqualNode(fresh) || old.matches?.("[data-own], [contenteditable]:focus")) return;
  if (old.nodeName !== fresh.nodeName || !old.attributes) return old.replaceWith(fresh);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    value === null ? old.removeAttribute(name) : old.setAttribute(name, value);
  }
  const key = (node) => node.id || node.dataset?.key || `${node.nodeName} ${node.classList?.[0]}`;
  const spare = Map.groupBy(old.childNodes, key);
  const pairs = [...fresh.childNodes].map((node) => [spare.get(key(node))?.shift(), node]);
  for (const node of [...spare.values()].flat()) if (!node.matches?.("[data-own]")) node.remove();
  pairs.forEach(([kept, node], place) => {
    if (old.childNodes[place] !== (kept ?? node)) old.insertBefore(kept ?? node, old.childNodes[place] ?? null);
    if (kept) morph(kept, node);
  });
}

class Live {
  static EVERY = 5000; // milliseconds between looks at the archive
  static GONE = "prosum serve cannot be reached";
  queue = Promise.resolve();
  unsaved = 0;
  version = null;
  status = document.getElementById("saving");

  // `show` is given the page as it now is, unless `isHeld`.
  constructor({ show, isHeld }) {
    Object.assign(this, { show, isHeld });
    const look = () => document.hidden || this.refresh();
    const watch = () => setTimeout(() => Promise.resolve(look()).finally(watch), Live.EVERY);
    watch();
    document.addEventListener("visibilitychange", look);
    addEventListener("pageshow", ({ persisted }) => persisted && look());
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
  }

  say(text, isRefusal = false) {
    this.status.textContent = text;
    this.status.classList.toggle("refused", isRefusal);
    clearTimeout(this.timer);
    if (!isRefusal && !this.unsaved) this.timer = setTimeout(() => this.say(""), 4000);
  }

  // Says whether it was saved. `typed` is repeated in a refusal, so that it is not lost.
  save(change, typed) {
    this.unsaved++;
    if (this.unsaved === 1) this.refusal = "";
    this.say(this.refusal || "Saving…", Boolean(this.refusal));
    return (this.queue = this.queue.then(async () => {
      const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(change) };
      const answer = await fetch(location.pathname, request).catch(() => null);
      const struck = answer?.ok && (await answer.json()).struck;
      if (!answer?.ok) {
        this.refusal += `Not saved: ${answer ? await answer.text() : Live.GONE}.${typed ? ` You typed: ${typed}` : ""} `;
      }
      this.unsaved--;
      this.version = null;
      await this.refresh();
      const saved = struck > 0 ? `Struck ${struck} line${struck > 1 ? "s" : ""}.` : "Saved.";
      this.say(this.refusal || (this.unsaved ? "Saving…" : saved), Boolean(this.refusal));
      return Boolean(answer?.ok);
    }));
  }

  async refresh() {
    const turn = (this.turn = Symbol());
    const isDue = () => turn === this.turn && !this.unsaved && !this.isHeld();
    if (!isDue()) return;
    const headers = this.version ? { "If-None-Match": this.version } : {};
    const answer = await fetch(location.href, { headers }).catch(() => null);
    const text = await answer?.text().catch(() => null);
    if (!isDue()) return;
    const isLost = text == null || answer.status >= 400;
    if (isLost) this.say(`This page may be out of date: ${text ?? Live.GONE}.`, true);
    else if (this.wasLost) this.say("");
    this.wasLost = isLost;
    if (isLost || !answer.ok) return;
    this.version = answer.headers.get("ETag");
    this.show(new DOMParser().parseFromString(text, "text/html"));
  }
}
