// Shows the panel's HTML, and sends each use of a [data-do] control to Python.

// Makes `old` like `fresh` in place, so that focus, scrolling, open <details> and half-typed text survive.
function morph(old, fresh) {
  const olds = [...old.childNodes].filter((node) => !node.classList?.contains("beside"));
  const freshes = [...fresh.childNodes];
  freshes.forEach((node, index) => {
    const twin = olds[index];
    if (!twin) old.append(node);
    else if (twin.nodeName !== node.nodeName || twin.dataset?.key !== node.dataset?.key) twin.replaceWith(node);
    else if (node.nodeType !== Node.ELEMENT_NODE) twin.nodeValue = node.nodeValue;
    else update(twin, node);
  });
  olds.slice(freshes.length).forEach((node) => node.remove());
}

function update(old, fresh) {
  const value = fresh.value;
  const changed = old.defaultValue !== fresh.defaultValue;
  const refilled = old.matches("input[name]") && changed;
  // The field with the cursor keeps what was typed, unless its text changes unasked, which is another page's doing.
  const typing = old === document.activeElement && (!changed || old.closest("[aria-busy]"));
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && name !== "open") old.setAttribute(name, value);
  }
  morph(old, fresh);
  if (old.matches("[type=checkbox], [type=radio]")) old.checked = fresh.checked;
  else if (old.matches("select[data-do]") || refilled) old.value = value;
  else if (old.matches("input[data-do], textarea[data-do]") && !typing) old.value = value;
}

// As base64. One byte past the input's limit is enough for Python to refuse the file.
function uploaded(input) {
  return new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onloadend: () => resolve(reader.result?.split(",")[1] ?? "") });
    reader.readAsDataURL(input.files[0].slice(0, Number(input.dataset.most) + 1));
  });
}

function save({ name, text }) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// From a frame of its own, so that nothing of the page is printed with it.
function print(html) {
  document.querySelector("iframe.printing")?.remove();
  const frame = Object.assign(document.createElement("iframe"), { className: "printing", srcdoc: html });
  frame.style = "position: fixed; width: 0; height: 0; border: 0";
  frame.onload = () => frame.contentWindow.print();
  document.body.append(frame);
}

function bringUp(element) {
  const top = element?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) element.scrollIntoView();
}

// It is this player's turn, or their choice.
function attract(element) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) scrollTo({ top: 0 });
}

function render({ model, el, signal }) {
  let used = null; // the control that was used last
  let unanswered = 0;

  function draw() {
    const focused = el.contains(document.activeElement);
    const fresh = document.createElement("template");
    fresh.innerHTML = model.get("html");
    // JupyterLab binds keys to whatever has the focus, unless that very element says not to.
    for (const control of fresh.content.querySelectorAll("button, input, select, summary, textarea")) {
      control.dataset.lmSuppressShortcuts = "true";
    }
    for (const control of fresh.content.querySelectorAll("[data-keys] [data-shortcut]")) {
      control.ariaKeyShortcuts = control.dataset.shortcut;
    }
    const call = () => el.querySelector("[data-call]")?.dataset.call;
    const before = call();
    const moment = () => el.querySelector("[data-moment]")?.dataset.moment;
    const earlier = moment();
    morph(el, fresh.content);
    // A column that was scrolled down to a drawer goes back up when there is something new to decide.
    if (moment() !== earlier) el.querySelector("[data-moment]")?.scrollTo({ top: 0 });
    if (call() && call() !== before) attract(el.querySelector("[data-call]"));
    if (focused && !el.contains(document.activeElement)) {
      el.querySelector("[data-next], .primary")?.focus({ preventScroll: true });
    }
  }

  function send(control, values = {}) {
    used = control;
    unanswered += 1;
    el.ariaBusy = "true";
    el.querySelector(".beside")?.remove();
    const seen = control.closest("[data-revision]")?.dataset.revision;
    const args = { ...JSON.parse(control.dataset.args), ...values };
    model.send({ do: control.dataset.do, args, seen: seen === undefined ? null : Number(seen) });
  }

  function refuse(text) {
    const note = Object.assign(document.createElement("p"), { className: "refusal beside", textContent: text });
    note.setAttribute("role", "alert");
    const place = el.contains(used) ? (used.closest(".buttons, .field, .things li") ?? used) : null;
    if (place) place.after(note);
    else (el.querySelector(".plate") ?? el).append(note);
    note.scrollIntoView({ block: "nearest" });
  }

  function receive({ done, refusal, address, download, print: page, pong }) {
    if (pong) dispatchEvent(new Event("mechatron-pong"));
    if (page) print(page);
    if (download) save(download);
    if (address !== undefined && document.body.dataset.voila) history.replaceState(null, "", `?${address}`);
    if (done) unanswered = Math.max(0, unanswered - 1);
    if (!unanswered) el.ariaBusy = null;
    if (done && !unanswered) el.dispatchEvent(new CustomEvent("mechatron-answered", { bubbles: true, detail: refusal }));
    if (done && used?.hasAttribute("data-scroll")) bringUp(el.querySelector(".tabs"));
    if (done && used?.matches(".drawers > .tabs > *")) used.closest(".drawers").scrollIntoView({ block: "nearest" });
    if (done && used && !refusal) el.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" });
    if (done && used && refusal) refuse(refusal);
  }

  el.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-do]");
    // The second half of a double click would land on whichever button has taken the first one's place.
    if (button && (event.detail < 2 || button.matches(".stepper *, [aria-pressed]"))) send(button);
  });
  // A link within the page is followed without starting another kernel, and the Back button returns from it.
  el.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-do]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (document.body.dataset.voila) history.pushState(null, "", link.href);
    send(link);
    if (!link.hasAttribute("data-stay") && el.getBoundingClientRect().top < 0) el.scrollIntoView();
  });
  addEventListener("popstate", () => {
    const page = el.querySelector("[data-revisit]");
    if (page) model.send({ do: page.dataset.revisit, args: { address: location.search.slice(1) } });
  }, { signal });
  el.addEventListener("change", async ({ target }) => {
    if (!target.files?.length) return;
    send(target, { value: await uploaded(target) });
    target.value = ""; // so that the same file, once mended, can be chosen again
  });
  el.addEventListener("input", ({ target }) => {
    if (target.dataset.do && !target.files) send(target, { value: target.type === "checkbox" ? target.checked : target.value });
  });
  el.addEventListener("submit", (event) => {
    event.preventDefault();
    send(event.target, { fields: Object.fromEntries(new FormData(event.target)) });
  });
  addEventListener("mechatron-ping", () => model.send({ ping: true }), { signal });
  // In JupyterLab, keys are only ours while the focus is in the panel.
  (document.body.dataset.voila ? window : el).addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || el.ariaBusy) return;
    if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const control = el.querySelector(`[data-keys] [data-shortcut="${CSS.escape(event.key.toLowerCase())}"]:enabled`);
    if (!control) return;
    event.preventDefault();
    control.matches("input:not([type=checkbox])") ? control.focus() : control.click();
  });
  el.dataset.lmSuppressShortcuts = "true"; // keys typed here are not JupyterLab's commands

  const showScope = () => model.get("scope") && (el.dataset.scope = model.get("scope"));
  model.on("change:scope", showScope);
  showScope();
  model.on("change:html", draw);
  model.on("msg:custom", receive);
  model.on("msg:custom", ({ open }) => open && document.body.dataset.voila && location.assign(open));
  draw();
}

export default { render };
