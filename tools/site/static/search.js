// Adjusts Sphinx's search. Its results are lists: [page, title, anchor, description, score, ...].

// A page that is opened from a disk may not fetch others, as the search does for its excerpts.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Rank a page by its headings that hold the query, and lead to the first of them.
function scoreByHeadings(result, query) {
  const [page, title, anchor, , score] = result;
  if (title.toLowerCase().includes(query)) return score + 20;
  const { alltitles, docnames } = Search._index;
  const headings = Object.entries(alltitles)
    .filter(([heading]) => heading.toLowerCase().includes(query))
    .flatMap(([heading, places]) => places.filter(([at]) => docnames[at] === page).map(([, id]) => [`#${id}`, heading]));
  if (headings.length && !anchor) result.splice(2, 2, ...headings[0]);
  return score + headings.length;
}

// A pasted error has words that no page has, such as a path. Add the pages with its rarest words.
function withNearMatches(find, words) {
  const exact = find(words);
  if (words.size < 3 || exact.length >= 5) return exact;
  const near = new Map();
  for (const results of [...words].map((word) => find(new Set([word])))) {
    for (const result of results) {
      const earlier = near.get(result[0])?.[4] ?? 0;
      result[4] = earlier + 1 / results.length / words.size; // under 1, so below any exact match
      near.set(result[0], result);
    }
  }
  exact.forEach(([page]) => near.delete(page));
  return [...exact, ...[...near.values()].sort((one, other) => other[4] - one[4]).slice(0, 5)];
}

document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return; // not the search page
  const query = new URLSearchParams(location.search).get("q")?.trim().toLowerCase();
  const find = Search.performTermsSearch;
  Scorer.score = (result) => scoreByHeadings(result, query);
  Search.performTermsSearch = (words, excluded) => withNearMatches((some) => find(some, excluded), words);
});
