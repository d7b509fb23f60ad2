// The worst error of each binade of a sweep against its input, with the bound and all drivers overlaid.

const plotColours = ["#0969da", "#e16f24", "#1a7f37", "#bf3989", "#8250df", "#1b7c83", "#9a6700"];
const plotBox = { left: 52, right: 630, top: 14, bottom: 250 };

function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// The report writes numbers that are not finite as strings.
const real = value => (typeof value === "number" ? value : { inf: Infinity, "-inf": -Infinity }[value] ?? NaN);

function powerOfTwo(value) {
  return value === 0 ? "0" : `${value < 0 ? "-" : ""}2^${Math.floor(Math.log2(Math.abs(value)))}`;
}

function plotScales(results) {
  const binades = results.flatMap(result => result.binades);
  const inputs = [...new Set(binades.map(binade => real(binade.from)))].sort((a, b) => a - b);
  const ranks = new Map(inputs.map((input, rank) => [input, rank]));
  const largest = key => Math.max(1, ...binades.map(binade => real(binade[key])).filter(Number.isFinite));
  // An absolute bound is billions of ULP near a zero, which would flatten the errors.
  const highest = Math.min(Math.max(largest("max_ulp"), largest("bound_ulp")), 1e4 * largest("max_ulp"));
  const decades = Math.floor(Math.log10(highest)) + 2;
  const step = (plotBox.right - plotBox.left) / inputs.length;
  const height = ulp => Math.min(1, Math.max(0, (Math.log10(ulp) + 1) / decades));
  return {
    inputs, decades, step,
    x: input => plotBox.left + step * ranks.get(input),
    y: ulp => plotBox.bottom - (plotBox.bottom - plotBox.top) * height(ulp),
  };
}

function plotAxes({ inputs, decades, step, x, y }) {
  const parts = [];
  for (let decade = -1; decade < decades; decade += Math.ceil(decades / 8)) {
    const level = y(10 ** decade);
    parts.push(shape("line", { x1: plotBox.left, x2: plotBox.right, y1: level, y2: level }),
               shape("text", { x: plotBox.left - 6, y: level + 4, "text-anchor": "end" },
                     decade < 4 ? 10 ** decade : `1e${decade}`));
  }
  const every = Math.ceil(inputs.length / 8);
  for (let rank = every >> 1; rank < inputs.length; rank += every) {
    parts.push(shape("text", { x: x(inputs[rank]) + step / 2, y: plotBox.bottom + 16, "text-anchor": "middle" },
                     powerOfTwo(inputs[rank])));
  }
  return parts;
}

function plotSteps(binades, key, { step, x, y }) {
  let joined = false;
  return binades.map(binade => {
    const ulp = real(binade[key]);
    const drawn = key === "max_ulp" ? !Number.isNaN(ulp) : Number.isFinite(ulp);
    const part = drawn ? `${joined ? "L" : "M"}${x(real(binade.from))} ${y(ulp)}h${step}` : "";
    joined = drawn;
    return part;
  }).join("");
}

function sweepPlot(results) {
  const scales = plotScales(results);
  const svg = shape("svg", { viewBox: "0 0 640 272", role: "img", "aria-label": "Error in ULP against input" });
  const legend = element("p", "legend");
  svg.append(...plotAxes(scales));
  for (const bound of new Set(results.map(result => plotSteps(result.binades, "bound_ulp", scales)))) {
    svg.append(shape("path", { d: bound, stroke: "var(--bad)", "stroke-dasharray": "4 4" }));
  }
  results.forEach((result, index) => {
    const colour = plotColours[index % plotColours.length];
    svg.append(shape("path", { d: plotSteps(result.binades, "max_ulp", scales), stroke: colour }));
    const device = result.backend === "cpu" ? "" : ` on ${shortDevice(result.device)}`;
    legend.append(element("span", "", `━ ${result.backend}${device}`), " ");
    legend.lastElementChild.style.color = colour;
  });
  legend.append(element("span", "", "╍ bound"));
  legend.lastElementChild.style.color = "var(--bad)";
  return [svg, legend];
}
