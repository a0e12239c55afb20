// The researchers' pages: following jobs, confirming, and selecting links.

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("[data-job]").forEach((panel) => follow(panel));
});

addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.target.matches("input.link")) event.target.select();
});

// The theme listens on every file input, and expects markup of its own around it.
addEventListener(
  "change",
  (event) => event.target.matches(".bench [type=file]") && event.stopPropagation(),
  { capture: true },
);

// A job that ends must not cancel a link just clicked. A download leaves the page in place, so
// this lasts only a while.
let leavingUntil = 0;
addEventListener("beforeunload", () => (leavingUntil = Date.now() + 10_000));

// Asks often at first, as most jobs are short.
async function follow(panel, pause = 50) {
  try {
    const job = await (await fetch(panel.dataset.job)).json();
    if (job.state !== "queued" && job.state !== "running" && Date.now() > leavingUntil) {
      const next = panel.dataset.then === "link" ? job.link : panel.dataset.then;
      return next ? location.replace(next) : location.reload();
    }
    panel.querySelector("progress").value = job.share;
    panel.querySelector("[data-step]").textContent = job.step || "Waiting";
    panel.querySelector("[data-overdue]").hidden = !job.overdue;
  } catch {
    // The server may be restarting; ask again.
  }
  setTimeout(follow, pause, panel, Math.min(pause * 1.25, 500));
}
