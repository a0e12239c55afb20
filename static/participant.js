// Conveniences only: every page works without this script.

for (const poster of document.querySelectorAll(".cover img")) {
  if (poster.complete && !poster.naturalWidth) poster.remove();
  poster.addEventListener("error", () => poster.remove());
}

// So that reloading does not repeat the notice about an old page.
if (location.search === "?stale") history.replaceState(null, "", location.pathname);

const form = document.querySelector("form[data-step]");
if (form) {
  submitOnce(form);
  if (form.method === "post") rememberChoices(form);
  if (form.querySelector(".tiles")) enhanceTiles(form);
  if (form.querySelector(".likert")) countAnswers(form);
}

function submitOnce(form) {
  const release = () => form.removeAttribute("aria-busy");
  form.addEventListener("submit", (event) => {
    if (form.hasAttribute("aria-busy")) return event.preventDefault();
    form.setAttribute("aria-busy", "true");
    setTimeout(release, 5000); // the connection may have stalled
  });
  addEventListener("pageshow", release);
}

// Choices outlive a reload or a lost connection, in this tab and for this link and step alone.
function rememberChoices(form) {
  const inputs = [...form.querySelectorAll("[type=checkbox], [type=radio]")];
  const key = `${location.pathname} ${form.dataset.step}`;
  try {
    const saved = JSON.parse(sessionStorage.getItem(key));
    if (saved) inputs.forEach((input, place) => (input.checked = Boolean(saved[place])));
    form.addEventListener("change", () =>
      sessionStorage.setItem(key, JSON.stringify(inputs.map((input) => input.checked))),
    );
  } catch {
    // Storage is switched off.
  }
}

function enhanceTiles(form) {
  const boxes = [...form.querySelectorAll(".tile > input")];
  const button = form.querySelector(".go");
  // The second half of a double click must not answer a page that nobody has read.
  let justArrived = true;
  setTimeout(() => {
    justArrived = false;
    sayWhatItDoes();
  }, 600);
  const sayWhatItDoes = () => {
    const picked = boxes.filter((box) => box.checked).length;
    button.disabled = justArrived && !picked;
    const noun = button.dataset.noun + (picked === 1 ? "" : "s");
    button.textContent = picked ? `Continue with ${picked} ${noun}` : "None of these fit";
    button.classList.toggle("none", !picked);
  };
  sayWhatItDoes();
  form.addEventListener("change", sayWhatItDoes);
  form.classList.add("has-keys");
  form.querySelector(".keys").hidden = false;

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // By position as well, since some layouts need Shift for digits.
    const box = boxes[(/^Digit(\d)$/.exec(event.code)?.[1] ?? event.key) - 1];
    const goesOn = event.key === "Enter" && !event.target.closest("a, summary");
    if (!box && !goesOn) return;
    event.preventDefault();
    if (event.repeat) return; // a key held down must not answer page after page
    if (box) box.click();
    else button.click();
  });
}

function countAnswers(form) {
  const tally = form.querySelector(".tally");
  const total = form.querySelectorAll(".likert").length;
  const update = () => {
    tally.textContent = `${form.querySelectorAll(":checked").length} of ${total} answered`;
  };
  update();
  tally.hidden = false;
  form.addEventListener("change", update);
}
