// Headings have the same anchors in every language, so the switch keeps the reader's place.
document.querySelectorAll("a[hreflang]").forEach((link) =>
  link.addEventListener("click", () => (link.hash = location.hash)),
);
