// Keeps the monitor live. Only panels that have changed are replaced, and they keep their scroll.

(() => {
  const EVERY = 10_000;
  const panelsOf = (root) => [...root.querySelectorAll("[data-panel]")];
  const panels = panelsOf(document);
  // As the server sent them: this runs before the charts are drawn into them.
  const sent = panels.map((panel) => panel.innerHTML);
  const offline = document.querySelector("[data-offline]");

  function show(panel, place) {
    if (panel.innerHTML === sent[place]) return;
    const old = panels[place].querySelector(".scroll");
    const [left, focused] = [old?.scrollLeft, old === document.activeElement];
    panels[place].innerHTML = sent[place] = panel.innerHTML;
    const table = panels[place].querySelector(".scroll");
    table?.scrollTo({ left });
    if (focused) table?.focus({ preventScroll: true });
  }

  async function refresh() {
    if (document.hidden) return;
    try {
      const response = await fetch("?panels", { signal: AbortSignal.timeout(EVERY) });
      const fresh = panelsOf(new DOMParser().parseFromString(await response.text(), "text/html"));
      // The sign-in page and error pages have none.
      offline.hidden = fresh.length === panels.length;
      fresh.forEach(show);
      dispatchEvent(new Event("figureschange"));
    } catch {
      offline.hidden = false;
    }
  }

  setInterval(refresh, EVERY);
  document.addEventListener("visibilitychange", refresh);
})();
