// Lays the slides out in the browser, because only it knows this computer's fonts.
// A slide gets the largest type that fits, in one column or two. If none fits, it is divided.

const SIZES = [26, 24, 22, 20, 19, 18]; // of code, in pixels; prose is larger

const blocksOf = (slide) => [...slide.querySelectorAll(".block")];
const is = (block, kinds) => block?.matches(kinds);

const fits = (slide) =>
  [...slide.querySelectorAll(".body, .column, .block pre")].every(
    (box) => box.scrollWidth <= box.clientWidth && (is(box, "pre") || box.scrollHeight <= box.clientHeight),
  );

// Moving a block makes the browser measure its text again, so one that is in place stays.
function put(column, blocks) {
  [...column.children].filter((block) => !blocks.includes(block)).forEach((block) => block.remove());
  blocks.forEach((block, at) => column.children[at] === block || column.insertBefore(block, column.children[at]));
}

function arrange(slide, blocks, size, cut) {
  const [left, right] = slide.querySelectorAll(".column");
  put(left, blocks.slice(0, cut));
  put(right, blocks.slice(cut));
  left.parentNode.classList.toggle("beside", cut < blocks.length);
  for (const column of [left, right]) column.classList.toggle("rigid", !!column.querySelector(".code, .picture"));
  slide.style.setProperty("--size", `${size}px`);
  return fits(slide);
}

// Where one long line keeps the code small, the prose need not be.
function enlargeProse(slide) {
  slide.style.setProperty("--prose", "26px");
  if (!fits(slide)) slide.style.removeProperty("--prose");
}

function fit(slide, blocks) {
  // A second column starts where the code ends, or next to a picture.
  const cuts = [...blocks.keys()].filter(
    (at) => at && (is(blocks[at], ".output, .picture") || (is(blocks[at - 1], ".picture") && !is(blocks[at], ".code"))),
  );
  if (arrange(slide, blocks, SIZES[0], blocks.length)) return true;
  const possible = [blocks.length, ...cuts].filter((cut) => arrange(slide, blocks, SIZES.at(-1), cut));
  return SIZES.some((size) => possible.some((cut) => arrange(slide, blocks, size, cut)));
}

// Returns two blocks with half of the lines, rows or items each, or nothing if there is only one.
function halve(block) {
  const rows = (box) => [...box.children].filter((row) => !row.querySelector(":scope > th"));
  let box = block;
  while (is(box, "table, tr") || rows(box).length === 1) {
    box = rows(box).reduce((one, other) => (other.textContent.length > one.textContent.length ? other : one));
  }
  const count = rows(box).length;
  if (count < 2 || is(box, "p, figure")) return null;
  box.classList.add("halved");
  const halves = [block.cloneNode(true), block.cloneNode(true)];
  halves.forEach((half, second) => {
    const copy = half.querySelector(".halved") ?? half;
    copy.classList.remove("halved");
    rows(copy).forEach((row, at) => at >= count / 2 === Boolean(second) || row.remove());
    if (second && is(copy, "ol")) copy.start += Math.ceil(count / 2);
  });
  return halves;
}

function layOut(slide, blocks) {
  if (fit(slide, blocks)) return enlargeProse(slide);
  const next = slide.cloneNode(true);
  if (!next.querySelector(".prediction")) next.querySelector(".lead")?.remove();
  slide.after(next);

  // The best cuts: between cells, before an answer, after the definitions, before a result.
  // Failing those, the last slide takes all that it can.
  const natural = [
    blocks.findLastIndex((block) => is(block, ".cell-start")),
    blocks.findIndex((block) => is(block, ".fragment")),
    blocks.findLastIndex((block) => is(block, ".definition")) + 1,
    blocks.findIndex((block) => is(block, ".output")),
    blocks.findIndex((block) => is(block, ".picture")),
  ].filter((at) => at > 0 && at < blocks.length && fit(slide, blocks.slice(0, at)));
  const cuts = [...natural, ...[...blocks.keys()].slice(1)];
  let cut = cuts.find((at) => !is(blocks[at], ".point") && fit(next, blocks.slice(at)));
  if (!cut) {
    const last = blocks.findLastIndex((block) => !is(block, ".point"));
    const halves = fit(slide, [blocks[last]]) ? null : halve(blocks[last]);
    if (halves) blocks = [...blocks.slice(0, last), ...halves, ...blocks.slice(last + 1)];
    cut = halves ? last + 1 : blocks.length - 1;
  }
  if (!cut) return next.remove(), arrange(slide, blocks, SIZES.at(-1), 1);
  layOut(slide, blocks.slice(0, cut));
  layOut(next, blocks.slice(cut));
}

addEventListener("load", () => {
  const slides = () => document.querySelectorAll(".slides > section");
  document.body.classList.add("measuring");
  slides().forEach((slide) => layOut(slide, blocksOf(slide)));
  document.body.classList.remove("measuring");
  for (const blocks of [...slides()].map(blocksOf)) {
    // An answer that has a slide to itself already comes on the next click.
    if (blocks.every((block) => is(block, ".fragment"))) {
      blocks.forEach((block) => block.classList.remove("fragment"));
    }
  }
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    controls: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
  // A click goes on, as in other presentation programs.
  document.querySelector(".slides").addEventListener("click", (event) => {
    if (!event.target.closest("a") && !Reveal.isOverview() && getSelection().isCollapsed) Reveal.next();
  });
});
