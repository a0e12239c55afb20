// Conveniences only: every page works without this script.

// The browser's own list of suggestions suits keyboards, phones and screen readers alike.
document.querySelectorAll("[data-suggest]").forEach((input, place) => {
  const list = Object.assign(document.createElement("datalist"), { id: `suggestions-${place}` });
  input.after(list);
  input.setAttribute("list", list.id);
  let pause;
  const suggest = async () => {
    const typed = input.value;
    try {
      const response = await fetch(input.dataset.suggest + encodeURIComponent(typed));
      const options = (await response.json()).suggestions.map((text) => new Option(text, text));
      if (typed === input.value) list.replaceChildren(...options);
    } catch {
      // Offline: the field still takes whatever is typed.
    }
  };
  input.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(suggest, 120);
  });
});
