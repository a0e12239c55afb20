// Keeps the Mail tab's totals current while mail is going out.

async function followMail() {
  const shown = document.querySelector("#campaigns[data-live]");
  if (!shown) return;
  try {
    const html = await (await fetch(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("campaigns");
    if (!fresh) return;
    // Replacing a button would lose a click that has begun on it, or the keyboard's place.
    const controls = "button, a";
    const place = [...shown.querySelectorAll(controls)].indexOf(document.activeElement);
    if (!shown.querySelector(":active")) {
      const focused = document.activeElement.textContent;
      shown.replaceWith(fresh);
      const again = fresh.querySelectorAll(controls)[place];
      if (again?.textContent === focused) again.focus({ preventScroll: true });
    }
  } catch {
    // The server may be restarting; ask again.
  }
  setTimeout(followMail, 1500);
}

setTimeout(followMail, 800);
