// Draws the page's Plotly figures in the page's own font and text colour.

(() => {
  const config = {
    responsive: true,
    displaylogo: false,
    // Otherwise a button offers to upload study data.
    showSendToCloud: false,
    modeBarButtons: [["toImage"]],
    toImageButtonOptions: { format: "svg" },
  };

  // What each chart shows now, so that one is drawn again only if it would differ.
  const drawn = new WeakMap();

  function draw() {
    const figures = JSON.parse(document.getElementById("figures").textContent);
    for (const chart of document.querySelectorAll("[data-figure]")) {
      const { data, layout } = figures[chart.dataset.figure];
      const { color, fontFamily } = getComputedStyle(chart);
      const state = JSON.stringify([data, layout, color, document.fonts.status]);
      if (drawn.get(chart) === state) continue;
      drawn.set(chart, state);
      for (const trace of data) if (trace.error_x) trace.error_x.color = color;
      Plotly.react(chart, data, { ...layout, font: { color, family: fontFamily } }, config);
    }
  }

  draw();
  // The admin switches between light and dark by a class on the root.
  new MutationObserver(draw).observe(document.documentElement, { attributeFilter: ["class"] });
  document.fonts.ready.then(draw);
  addEventListener("figureschange", draw);
})();
