// Lists what is outside its place or too small to read. A hidden answer is measured too.
({ smallestType, smallestPicture }) => {
  // All at once, each where it is shown: that is several times as fast as turning to each.
  Reveal.getSlides().forEach((slide) => (slide.style.display = "block"));
  return Reveal.getSlides().flatMap((slide, index) => {
    const faults = new Set();
    const footer = slide.querySelector("footer").getBoundingClientRect();
    const check = (box) => {
      if (box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > footer.top) faults.add("overflows");
    };
    if (!footer.height || footer.bottom > 720) faults.add("is not shown");
    for (const part of slide.querySelectorAll(".frame > :not(footer)")) {
      const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
      for (let text; (text = texts.nextNode()); ) {
        if (!text.data.trim() || text.parentNode.closest("details > :not(summary), style")) continue;
        if (text.parentNode.matches("details")) continue; // folded
        const range = new Range();
        range.selectNode(text);
        check(range.getBoundingClientRect());
        if (parseFloat(getComputedStyle(text.parentNode).fontSize) < smallestType) faults.add("has small type");
      }
    }
    for (const image of slide.querySelectorAll("img")) {
      const box = image.getBoundingClientRect();
      check(box);
      const scale = Math.min(box.width / image.naturalWidth, box.height / image.naturalHeight);
      if (!(scale >= (image.src.startsWith("data:image/svg") ? smallestPicture : 0.5))) faults.add("has a small picture");
    }
    return [...faults].map((fault) => `${index + 1} ${fault}`);
  });
}
