// The images that a case wrote, side by side, with the values of the pixel under the pointer.

const unwrittenWord = "7ffdcafe";  // Memory::unwritten_word

function paneValues(picture, pane) {
  const view = new DataView(new ArrayBuffer(4));
  const read = { float: view.getFloat32, int: view.getInt32, uint: view.getUint32 }[picture.scalar];
  return (pane.words?.match(/.{8}/g) ?? []).map(word => {
    view.setUint32(0, parseInt(word, 16));
    return word === unwrittenWord ? null : read.call(view, 0);
  });
}

const largest = values => values.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0);

// Each pane has a title, and gives the colour and the text of a cell.
function panesOf(picture) {
  const channels = picture.ones.length;
  const at = (values, cell) => values.slice(cell * channels, (cell + 1) * channels);
  const spell = value => (value === null ? "not written" : picture.scalar === "float" ? shortestFloat(value) : value);
  const [backend, cpu, simulated] = [picture.backend, picture.cpu, picture.simulated].map(pane => paneValues(picture, pane));
  // Integers have no usual range.
  const scale = /[0-9]u?i$/.test(picture.format) ? largest(backend) || 1 : 1;
  const colours = (title, values) => ({
    title,
    colour: cell => (channels === 1 ? [0, 0, 0] : [0, 1, 2]).map(i => (255 * (at(values, cell)[i] ?? 0)) / (scale * picture.ones[i])),
    text: cell => at(values, cell).map(spell).join(", "),
  });
  const distances = (title, values) => {
    const away = values.map((value, i) => (Object.is(value, cpu[i]) ? 0 : Math.abs((value ?? NaN) - (cpu[i] ?? NaN))));
    const most = largest(away);
    const grey = cell => Math.max(...at(away, cell).map(d => (Number.isFinite(d) ? d / (most || 1) : 1)));
    return {
      title: `${title} − cpu, up to ${Number(most.toPrecision(2))}`,
      colour: cell => Array(3).fill(255 * grey(cell)),
      text: cell => at(away, cell).map(d => Number(d.toPrecision(3))).join(", "),
    };
  };
  const marks = { f: [[230, 30, 50], "fails"], n: [[255, 190, 0], "NaN"], ".": [[40, 40, 40], "no"] };
  const isOther = picture.backend.title !== "cpu";
  return [
    cpu.length > 0 && colours("cpu", cpu),
    isOther && colours(picture.backend.title, backend),
    isOther && cpu.length > 0 && distances(picture.backend.title, backend),
    { title: "fails (red) or is NaN (yellow)", colour: cell => marks[picture.marks[cell]][0], text: cell => marks[picture.marks[cell]][1] },
    simulated.length > 0 && colours(picture.simulated.title, simulated),
    simulated.length > 0 && distances("simulated", simulated),
  ].filter(Boolean);
}

function pictureNodes(picture) {
  if (picture.width === 0) return [element("p", "faint", `${picture.name} is left out, to keep this page small.`)];
  const [columns, rows] = [picture.width, picture.height].map(size => Math.ceil(size / picture.cell));
  const panes = panesOf(picture);
  const readout = element("pre", "readout", "Point at a pixel to see its values.");
  const point = event => {
    const box = event.target.getBoundingClientRect();
    const along = (offset, length, count) => Math.max(0, Math.min(count - 1, Math.floor((offset / length) * count)));
    const cell = along(event.clientY - box.top, box.height, rows) * columns + along(event.clientX - box.left, box.width, columns);
    const pixel = picture.pixels[cell] ?? cell;
    readout.textContent = [`pixel (${pixel % picture.width}, ${Math.floor(pixel / picture.width)})`,
                           ...panes.map(pane => `${pane.title}: ${pane.text(cell)}`)].join("\n");
  };
  const figure = pane => {
    const canvas = Object.assign(element("canvas", ""), { width: columns, height: rows, onpointermove: point });
    const image = new ImageData(columns, rows);
    for (let cell = 0; cell < columns * rows; ++cell) image.data.set([...pane.colour(cell), 255], 4 * cell);
    canvas.getContext("2d").putImageData(image, 0, 0);
    return element("figure", "", canvas, element("figcaption", "faint", pane.title));
  };
  const notes = [picture.format, `${picture.width} x ${picture.height}`, picture.level > 0 && `level ${picture.level}`,
                 picture.cell > 1 && `the worst pixel of each ${picture.cell} x ${picture.cell}`, "row 0 on top"];
  return [element("p", "", `${picture.name}: ${notes.filter(Boolean).join(", ")}`),
          element("div", "panes", ...panes.map(figure)), readout];
}
