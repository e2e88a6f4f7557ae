// A phone hides its scroll bars, so a table says when it has columns out of sight.
for (const scroller of document.querySelectorAll(".scroll")) {
  const mark = () => {
    const hidden = scroller.scrollWidth - scroller.clientWidth;
    scroller.parentElement.classList.toggle("wide", hidden > 1);
    scroller.parentElement.classList.toggle("more-to-right", hidden - scroller.scrollLeft > 1);
  };
  scroller.addEventListener("scroll", mark, { passive: true });
  new ResizeObserver(mark).observe(scroller);
}

// Paper cannot be unfolded, so short tables are opened for it.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll(".data:not(.long) details:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
