// All of Heed's own script: the keyboard, the guards on a decision, and reports of failure.

// Too short to read a post in, and long enough to outlast a slip of the finger.
const SETTLE_MS = 250;
const REFUSED = 409;
const KEYS_OFF = "heed-keys-off";

const find = (selector) => document.querySelector(selector);

// One gesture decides one post

document.addEventListener("htmx:after:process", () => {
  const form = find(".decision:not([data-state])");
  if (!form) return;
  form.dataset.state = "arriving";
  setTimeout(() => (form.dataset.state = "ready"), SETTLE_MS);
  // Screen readers start on the new post, and Enter cannot press the last button again.
  find("#post").focus({ preventScroll: true });
  if (form.getBoundingClientRect().top < 0) scrollTo(0, 0);
  showWhetherMore();
});

// The buttons stay on screen, so without this a post can seem to end where they begin.
function showWhetherMore() {
  const more = find("#more");
  if (!more) return;
  const end = find(".post-text").getBoundingClientRect().bottom;
  more.hidden = end <= find(".post-foot").getBoundingClientRect().top;
}
addEventListener("scroll", showWhetherMore, { passive: true });
addEventListener("resize", showWhetherMore);
document.addEventListener("htmx:after:swap", showWhetherMore);

function stop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

document.addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (form.matches(".decision:not([data-state=ready])")) stop(event);
    else if (form.dataset.confirm && !confirm(form.dataset.confirm)) stop(event);
  },
  { capture: true },
);

document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("button")?.form) stop(event);
  },
  { capture: true },
);

// The keyboard presses the page's own buttons, so it can do nothing that a mouse cannot.

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, textarea, select") || find("dialog[open]")) return;
  if (event.repeat) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  if (document.body.classList.contains("keys-off")) return;
  const button = find(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (button) {
    event.preventDefault();
    button.click();
  }
});

const keysSwitch = find("#keys-on");
if (keysSwitch) {
  const apply = () => document.body.classList.toggle("keys-off", !keysSwitch.checked);
  keysSwitch.checked = !localStorage.getItem(KEYS_OFF);
  apply();
  keysSwitch.addEventListener("change", () => {
    localStorage.setItem(KEYS_OFF, keysSwitch.checked ? "" : "yes");
    apply();
  });
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except ?? null)) menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  const { opens, focuses } = target.closest("button")?.dataset ?? {};
  if (opens) find(opens).showModal();
  if (focuses) find(focuses).focus();
});

// Failure is never silent

function reportFailure({ sourceElement, response }) {
  const status = response?.status;
  if (!sourceElement.closest(".decision")) {
    find("#offline").hidden = false;
    return;
  }
  const notice = document.createElement("p");
  notice.className = "notice error";
  if (status === 403) {
    notice.textContent = "Not saved. Your sign-in or your role has changed. Reload the page.";
  } else if (status >= 400) {
    notice.textContent = `Not saved. The server failed (error ${status}). Try again, and tell an admin if it goes on.`;
  } else {
    notice.textContent = "Heed did not answer, so this may not be saved. Check your connection and try again.";
  }
  find("#problem").replaceChildren(notice);
}

document.addEventListener("htmx:error", ({ detail }) => {
  if (detail.ctx) reportFailure(detail.ctx);
});

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  const writing = [...document.querySelectorAll("textarea")].some((box) => box.value);
  if (ctx.response.status >= 400 && ctx.response.status !== REFUSED) {
    // htmx would put the error page in the post's place.
    event.preventDefault();
    reportFailure(ctx);
  } else if (ctx.hx.redirect && writing) {
    // Leaving for the sign-in page would throw the note away.
    event.preventDefault();
    find("#signed-out").hidden = false;
  } else {
    find("#offline").hidden = true;
  }
});

// A tab that nobody is looking at must not take a post away from colleagues.
document.addEventListener("htmx:before:request", (event) => {
  if (document.hidden && event.target.matches("[data-takes-post]")) event.preventDefault();
});

// The tab's title carries new cases, for a responder who is working in another window.
const title = document.title;
function showNewCases() {
  const live = find("[data-new-cases]")?.dataset.newCases;
  const backlog = find("[data-backlog]")?.dataset.backlog;
  const waiting = [live && `${live} urgent`, backlog && `${backlog} in backlog`].filter(Boolean);
  document.title = waiting.length ? `(${waiting.join(", ")}) ${title}` : title;
}
showNewCases();
document.addEventListener("htmx:after:swap", showNewCases);
