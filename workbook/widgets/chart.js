// Draws a Vega-Lite spec once, then swaps its rows. The same rows can be read as a table, or saved.

const FIGURE = `<figure class="plate chart"><figcaption></figcaption><div class="plot"></div>
  <footer>
    <button class="quiet" aria-expanded="false">Table</button>
    <button class="quiet" aria-label="Save as SVG">SVG</button>
    <button class="quiet" aria-label="Save as CSV">CSV</button>
  </footer>
  <div class="rows" tabindex="0" role="region" aria-label="The chart as a table" hidden></div></figure>`;

// Our server has Vega at a URL. In JupyterLab the first chart asks its kernel for it, on behalf of all.
function loadVega(model) {
  if (model.get("_served")) return import(`${location.origin}/assets/vega.js`);
  return new Promise((resolve) => {
    model.on("msg:custom", ({ vega }, script) => {
      if (vega) resolve(import(URL.createObjectURL(new Blob(script, { type: "text/javascript" }))));
    });
    model.send({ vega: true });
  });
}

async function embed(model, where, changes = {}) {
  const { vegaEmbed } = await (globalThis.mechatronVega ??= loadVega(model));
  const spec = { ...model.get("_spec"), datasets: { rows: structuredClone(model.get("_found").rows) }, ...changes };
  return (await vegaEmbed(where, spec, { renderer: "svg", actions: false })).view;
}

// Changing rows in place lets Vega keep the marks that it has drawn, which is much quicker than making new ones.
function changes(view, old, rows) {
  const changeset = view.changeset().remove(old.slice(rows.length)).insert(structuredClone(rows.slice(old.length)));
  old.slice(0, rows.length).forEach((row, index) => {
    for (const [field, value] of Object.entries(rows[index])) {
      if (row[field] !== value) changeset.modify(row, field, value);
    }
  });
  return changeset;
}

// New words may need more room in a legend or on an axis.
const words = (rows) => [...new Set(rows.flatMap(Object.values).filter((value) => typeof value === "string"))].join();

// A chart's columns are those of its tooltip.
const tooltip = (spec) => spec.encoding?.tooltip ?? spec.layer?.map(tooltip).find(Boolean);
const columns = (spec, rows) => tooltip(spec) ?? Object.keys(rows[0] ?? {}).map((field) => ({ field }));
const heading = ({ field, title }) => title ?? field;

function table(view, spec, rows) {
  const made = document.createElement("table");
  const [head, body] = [made.createTHead().insertRow(), made.createTBody()];
  const shown = columns(spec, rows);
  for (const column of shown) head.appendChild(document.createElement("th")).textContent = heading(column);
  for (const row of rows) {
    const line = body.insertRow();
    for (const { field, format } of shown) {
      line.insertCell().textContent = format ? view.locale().format(format)(row[field]) : row[field];
    }
  }
  return made;
}

function csv(spec, rows) {
  // A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
  const text = (value) => `"${value.replace(/^\s*[=+\-@]|^[\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const shown = columns(spec, rows);
  const lines = [shown.map(heading), ...rows.map((row) => shown.map(({ field }) => row[field]))];
  const cells = lines.map((line) => line.map((value) => (typeof value === "string" ? text(value) : value)));
  return `\ufeff${cells.join("\r\n")}\r\n`; // the mark tells Excel that this is UTF-8
}

function save(title, suffix, type, contents) {
  const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 80) ?? "chart";
  download(`${name}.${suffix}`, contents, type);
}

function render({ model, el, signal }) {
  dress(model, el, signal);
  el.innerHTML = FIGURE;
  const [caption, plot, footer, listing] = el.firstChild.children;
  const [asTable, asSvg, asCsv] = footer.children;
  for (const button of footer.children) button.dataset.lmSuppressShortcuts = "true"; // Enter is not JupyterLab's
  let view = null;
  let drawnSpec = null;
  let width = 0;
  let queue = Promise.resolve();

  async function draw() {
    const { title, rows } = model.get("_found");
    if (!rows || !width) return;
    if (drawnSpec !== model.get("_spec")) {
      drawnSpec = model.get("_spec");
      view?.finalize();
      view = await embed(model, plot);
      view.addEventListener("click", (_, mark) => mark?.datum?.pick === undefined || model.send({ pick: mark.datum.pick }));
    } else {
      if (words(rows) !== words(view.data("rows"))) view.resize();
      await view.change("rows", changes(view, view.data("rows"), rows)).runAsync();
    }
    caption.textContent = title;
    if (!listing.hidden) listing.replaceChildren(table(view, drawnSpec, rows));
  }

  function fail(error) {
    console.error(error);
    drawnSpec = view = null;
    caption.textContent = model.get("_found").title;
    plot.innerHTML = `<p class="refusal" role="alert">This chart could not be drawn. Reload the page to try again.</p>`;
  }

  const inTurn = (step) => (queue = queue.then(step).catch(fail));
  const resized = new ResizeObserver(() => {
    if (width === plot.clientWidth) return;
    width = plot.clientWidth;
    inTurn(() => width && view?.width(width));
    inTurn(draw);
  });
  resized.observe(plot);
  const showIfFound = () => (el.hidden = !model.get("_found").rows);
  model.on("change:_found", () => (showIfFound(), inTurn(draw)));
  showIfFound();

  asTable.onclick = () => {
    listing.hidden = !listing.hidden;
    asTable.ariaExpanded = String(!listing.hidden);
    inTurn(draw);
  };
  asCsv.onclick = () => {
    const { title, rows } = model.get("_found");
    save(title, "csv", "text/csv", csv(model.get("_spec"), rows));
  };
  // Drawn afresh, since the page lends the chart on the screen its title and colours.
  asSvg.onclick = async () => {
    const { title } = model.get("_found");
    const page = { title, width: 640, background: "white", padding: 16, autosize: "pad" };
    const copy = await embed(model, document.createElement("div"), page);
    save(title, "svg", "image/svg+xml", await copy.toSVG());
    copy.finalize();
  };

  return () => {
    resized.disconnect();
    view?.finalize();
  };
}

export default { render };
