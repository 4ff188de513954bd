// Links to the pages around this one, which a page that was sent on does not have.

// The path of the output folder, if this page is still where prosum wrote it. Percent-encoded.
function archivePath() {
  const { depth, sum } = JSON.parse(byId("links").dataset.folder);
  const folders = location.pathname.split("/").slice(0, -1);
  const bytes = [...unescape(folders.splice(-depth).join("/"))];
  const isOwn = bytes.reduce((total, byte) => total + byte.charCodeAt(0), 0) % 251 === sum;
  return isOwn && folders.pop() === "meetings" ? folders.join("/") || "/" : null;
}

// A server may hold back some of the files, so it is asked. A disk cannot be.
function showLinks() {
  if (!archivePath()) return;
  all("a", byId("links")).forEach(async (link) => {
    const address = link.dataset.href;
    const served = () => fetch(address, { method: "HEAD", redirect: "error" }).then(({ ok }) => ok, () => false);
    if (location.protocol !== "file:" && !(await served())) return;
    link.href = address.endsWith("/index.html") ? `${address}#back` : address; // see index.js
    link.hidden = false;
    // The meeting's other page opens at the same line.
    if (/^\w+\.html$/.test(address)) link.onclick = () => void (link.hash = current ? `t=${current.line.start}` : "");
  });
}
