// Shows each slide with its answer, and lists what is outside its place or too small to read.
({ smallestType, smallestPicture }) =>
  Reveal.getSlides().flatMap((slide, index) => {
    Reveal.slide(index, 0, 0);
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
  })
