// Keeps the frame of example tiles as tall as what it holds.

for (const frame of document.querySelectorAll(".example-tiles")) {
  const fit = () => {
    const tiles = frame.contentDocument.querySelector("main");
    if (tiles) frame.style.height = `${tiles.offsetHeight + 1}px`;
  };
  frame.addEventListener("load", fit);
  new ResizeObserver(fit).observe(frame);
}
