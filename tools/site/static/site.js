// A page that is opened from a disk may not fetch others, as the search does for its excerpts.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Sphinx ranks any heading alike. Put first the page that has the query in its own title.
const query = new URLSearchParams(location.search).get("q")?.trim().toLowerCase();
document.addEventListener("DOMContentLoaded", () => {
  if (!query || !window.Scorer) return;
  Scorer.score = ([, title, , , score]) => score + 10 * title.toLowerCase().includes(query);
});

// Headings have the same anchors in every language, so the switch keeps the reader's place.
document.querySelectorAll("a[hreflang]").forEach((link) =>
  link.addEventListener("click", () => (link.hash = location.hash)),
);
