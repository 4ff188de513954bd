// The served lists: their filters, and the tick boxes of next steps.
const filters = document.querySelector(".filters");
const list = document.querySelector("main");

// A meeting's link here ends in #back, which stands for the search that this tab last had.
if (location.hash === "#back") location.replace(`./${sessionStorage.search ?? ""}`);
else if (filters.elements.q?.name === "q") sessionStorage.search = location.search;

// The page's policy lets no form be sent, so the address is made here.
filters.onsubmit = (event) => {
  event.preventDefault();
  location.search = new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));
};
filters.onchange = ({ target }) => target.type === "checkbox" && filters.requestSubmit();

// A step that was just ticked stays in sight for a while, so that a slip can be taken back.
let tickedAt = -Infinity;
const live = new Live({
  isHeld: () => performance.now() - tickedAt < 8000,
  show(fresh) {
    morph(list, fresh.querySelector("main"));
    for (const box of list.querySelectorAll("input")) box.checked = box.defaultChecked;
  },
});

list.onchange = async ({ target: box }) => {
  const { value: id, checked: done } = box;
  tickedAt = performance.now();
  if (!(await live.save({ id, done }))) box.checked = !done;
  tickedAt = performance.now();
};
list.onclick = (event) => {
  if (event.target.id !== "more") return;
  event.preventDefault();
  history.replaceState(null, "", event.target.href);
  tickedAt = -Infinity;
  live.refresh();
};
