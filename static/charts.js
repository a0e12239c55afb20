// Draws the page's Plotly figures in the page's own font and text colour.

(() => {
  const figures = JSON.parse(document.getElementById("figures").textContent);
  const config = {
    responsive: true,
    displaylogo: false,
    // Otherwise a button offers to upload study data.
    showSendToCloud: false,
    modeBarButtons: [["toImage"]],
    toImageButtonOptions: { format: "svg" },
  };

  function draw() {
    for (const chart of document.querySelectorAll("[data-figure]")) {
      const { data, layout } = figures[chart.dataset.figure];
      const { color, fontFamily } = getComputedStyle(chart);
      for (const trace of data) if (trace.error_x) trace.error_x.color = color;
      Plotly.react(chart, data, { ...layout, font: { color, family: fontFamily } }, config);
    }
  }

  draw();
  // The admin switches between light and dark by a class on the root.
  new MutationObserver(draw).observe(document.documentElement, { attributeFilter: ["class"] });
  document.fonts.ready.then(draw);
})();
