// An orthographic view, so that the scale bar holds in 3D too. Lengths are µm from the soma, or pixels of an image.
const GRID = 100;
const COLUMN = 300;
const views = new WeakMap(); // A view outlives reruns of the page, for as long as it shows the same cell.

const unpack = (text) => new Float32Array(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);

export default function ({ data: [data], parentElement }) {
  const canvas = parentElement.querySelector("canvas");
  const pen = canvas.getContext("2d");
  const all = (selector) => parentElement.querySelectorAll(selector);
  const [parts, contours] = [data.parts, data.contours].map((lines) =>
    lines.map(({ name, points }) => ({ name, points: unpack(points) })),
  );
  const image = data.image && Object.assign(new Image(), { src: data.image, onload: draw });

  const shown = data.image ?? data.parts.map((part) => part.points).join();
  if (!views.has(canvas)) views.set(canvas, { grid: data.grid, column: data.column });
  const view = views.get(canvas);
  if (view.shown !== shown) Object.assign(view, { shown, solid: false, yaw: 0, pitch: 0, isFitted: true });

  function projection() {
    const [cy, sy, cp, sp] = [Math.cos(view.yaw), Math.sin(view.yaw), Math.cos(view.pitch), Math.sin(view.pitch)];
    return (x, y, z) => [x * cy + z * sy, -(y * cp - (z * cy - x * sy) * sp)];
  }

  function fit(width, height) {
    const project = projection();
    const reach = data.soma ?? 0;
    let [left, top, right, bottom] = image ? [0, 0, image.width, image.height] : [-reach, -reach, reach, reach];
    for (const { points } of parts) {
      for (let at = 0; at < points.length; at += 3) {
        if (Number.isNaN(points[at])) continue;
        const [x, y] = project(points[at], points[at + 1], points[at + 2]);
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
      }
    }
    if (view.column && !image) [left, right] = [Math.min(left, -COLUMN / 2), Math.max(right, COLUMN / 2)];
    view.zoom = 0.88 / Math.max((right - left) / width, (bottom - top) / height, 1e-9);
    view.x = (-view.zoom * (left + right)) / 2;
    view.y = (-view.zoom * (top + bottom)) / 2;
  }

  function trace(points, colour, width) {
    const project = projection();
    let isDown = false;
    pen.beginPath();
    for (let at = 0; at < points.length; at += 3) {
      const [x, y] = project(points[at], points[at + 1], points[at + 2]);
      if (!Number.isNaN(x)) pen[isDown ? "lineTo" : "moveTo"](x * view.zoom, y * view.zoom);
      isDown = !Number.isNaN(x);
    }
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" }).stroke();
  }

  function drawGuides(left, top, width, height) {
    const step = GRID * view.zoom;
    pen.globalAlpha = 0.16;
    if (view.grid && step > 3) {
      for (let x = Math.ceil(left / step) * step; x < left + width; x += step) pen.fillRect(x - 0.5, top, 1, height);
      for (let y = Math.ceil(top / step) * step; y < top + height; y += step) pen.fillRect(left, y - 0.5, width, 1);
    }
    pen.globalAlpha = 0.07;
    if (view.column) pen.fillRect((-COLUMN / 2) * view.zoom, top, COLUMN * view.zoom, height);
    pen.globalAlpha = 1;
  }

  function drawCell() {
    pen.setLineDash([5, 4]);
    for (const { name, points } of contours) {
      trace(points, data.colours.other, 1);
      const [x, y] = projection()(...points.slice(0, 3));
      pen.fillText(name, x * view.zoom + 4, y * view.zoom - 4);
    }
    pen.setLineDash([]);
    for (const { name, points } of parts) trace(points, data.colours[name], name === "axon" ? 1 : 1.6);
    if (data.soma === null) return;
    pen.save();
    pen.beginPath();
    pen.arc(0, 0, Math.max(data.soma * view.zoom, 3), 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: data.colours.soma, globalAlpha: 0.8 }).fill();
    pen.restore();
  }

  function drawScale(left, bottom, width) {
    const longest = 130 / view.zoom;
    const power = 10 ** Math.floor(Math.log10(longest));
    const bar = Number((power * [5, 2, 1].find((step) => step * power <= longest * 1.001)).toPrecision(1));
    pen.fillRect(left + 12, bottom - 14, bar * view.zoom, 3);
    pen.fillText(`${bar.toLocaleString("en", { maximumSignificantDigits: 1 })} µm`, left + 12, bottom - 20);
    if (!view.solid) return;
    const project = projection();
    const [x0, y0] = [left + width - 50, bottom - 46];
    for (const [name, axis] of Object.entries({ x: [1, 0, 0], up: [0, 1, 0], z: [0, 0, 1] })) {
      const [x, y] = project(...axis);
      pen.beginPath();
      pen.moveTo(x0, y0);
      pen.lineTo(x0 + 24 * x, y0 + 24 * y);
      Object.assign(pen, { strokeStyle: pen.fillStyle, lineWidth: 1 }).stroke();
      pen.fillText(name, x0 + 33 * x - 5, y0 + 33 * y + 4);
    }
  }

  function draw() {
    const [width, height, sharpness] = [canvas.clientWidth, data.height, window.devicePixelRatio];
    if (!width || (image && !image.complete)) return;
    if (view.isFitted) fit(width, height);
    Object.assign(canvas, { width: width * sharpness, height: height * sharpness });
    const [left, top] = [-width / 2 - view.x, -height / 2 - view.y];
    pen.setTransform(sharpness, 0, 0, sharpness, -left * sharpness, -top * sharpness);
    const { color, fontFamily } = getComputedStyle(canvas);
    Object.assign(pen, { fillStyle: color, font: `13px ${fontFamily}` });
    for (const button of all("[data-switch]")) button.ariaPressed = String(view[button.dataset.switch]);
    if (image) return pen.drawImage(image, 0, 0, image.width * view.zoom, image.height * view.zoom);
    drawGuides(left, top, width, height);
    drawCell();
    drawScale(left, top + height, width);
  }

  function change(changes) {
    Object.assign(view, { isFitted: false }, changes);
    cancelAnimationFrame(view.frame);
    view.frame = requestAnimationFrame(draw);
  }

  function zoom(factor, x = 0, y = 0) {
    change({ zoom: view.zoom * factor, x: x + (view.x - x) * factor, y: y + (view.y - y) * factor });
  }

  canvas.style.height = `${data.height}px`;
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    zoom(Math.exp(-pixels / 400), event.offsetX - canvas.clientWidth / 2, event.offsetY - data.height / 2);
  };
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = ({ pointerId, movementX, movementY, shiftKey }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    if (view.solid && !shiftKey) change({ yaw: view.yaw + movementX / 120, pitch: view.pitch + movementY / 120 });
    else change({ x: view.x + movementX, y: view.y + movementY });
  };
  canvas.ondblclick = all("[data-reset]")[0].onclick = () => change({ isFitted: true });
  for (const button of all("[data-zoom]")) {
    button.onclick = () => {
      const showsSoma = !image && Math.abs(view.x) < canvas.clientWidth / 2 && Math.abs(view.y) < data.height / 2;
      zoom(Number(button.dataset.zoom), ...(showsSoma ? [view.x, view.y] : []));
    };
  }
  for (const button of all("[data-switch]")) {
    const name = button.dataset.switch;
    button.hidden = Boolean(image);
    button.onclick = () => {
      const angles = view.solid ? { yaw: 0, pitch: 0 } : { yaw: 0.6, pitch: 0.25 };
      change({ [name]: !view[name], isFitted: view.isFitted, ...(name === "solid" && { ...angles, isFitted: true }) });
    };
  }
  const names = new Set([...parts.map((part) => part.name), ...(data.soma == null ? [] : ["soma"])]);
  all(".legend")[0].replaceChildren(
    ...[...names].map((name) => {
      const [entry, swatch] = [document.createElement("span"), document.createElement("i")];
      swatch.style.background = data.colours[name];
      entry.append(swatch, name);
      return entry;
    }),
  );

  const resizing = new ResizeObserver(draw);
  resizing.observe(canvas);
  return () => resizing.disconnect();
}
