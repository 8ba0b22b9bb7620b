// A Camera pans and zooms a scene inside an SVG element: by dragging, pinching, the
// wheel, and the keys + and -.
class Camera {
  x = 0;
  y = 0;
  scale = 1;
  moved = false; // by the user, since the last fit

  constructor(element, scene, refit) {
    Object.assign(this, { element, scene, room: { width: element.clientWidth, height: element.clientHeight } });
    element.addEventListener("wheel", e => {
      e.preventDefault();
      this.zoom(Math.exp(-e.deltaY / 500), e);
    }, { passive: false });
    element.addEventListener("keydown", e => {
      const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[e.key];
      if (factor && !e.ctrlKey && !e.metaKey) this.zoom(factor);
    });
    this.#followPointers();
    new ResizeObserver(() => {
      const before = this.room;
      if (!this.measure()) return;
      if (this.moved) this.pan((this.room.width - before.width) / 2, (this.room.height - before.height) / 2);
      else refit();
    }).observe(element);
  }

  // measure notes the element's size, unless it is hidden.
  measure() {
    const { width, height } = this.element.getBoundingClientRect();
    if (width && height) this.room = { width, height };
    return width && height;
  }

  #followPointers() {
    const pointers = new Map();
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.element.addEventListener("pointerdown", e => pointers.set(e.pointerId, e));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, e => pointers.delete(e.pointerId));
    this.element.addEventListener("pointermove", e => {
      const last = pointers.get(e.pointerId);
      if (!last || !e.buttons || (last.type === "pointerdown" && distance(e, last) < 4)) return; // a click may wobble
      const other = [...pointers.values()].find(p => p !== last);
      pointers.set(e.pointerId, e);
      if (other) this.zoom(distance(e, other) / Math.max(distance(last, other), 1), other);
      else this.pan(e.clientX - last.clientX, e.clientY - last.clientY);
    });
  }

  #place(x, y, scale, moved) {
    Object.assign(this, { x, y, scale, moved });
    this.scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  pan(dx, dy) {
    this.#place(this.x + dx, this.y + dy, this.scale, true);
  }

  // zoom scales about a pointer, or else the middle.
  zoom(factor, pointer) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const [x, y] = pointer ? [pointer.clientX - left, pointer.clientY - top] : [width / 2, height / 2];
    factor = Math.min(Math.max(this.scale * factor, 0.05), 4) / this.scale;
    this.#place(x - (x - this.x) * factor, y - (y - this.y) * factor, this.scale * factor, true);
  }

  scaleToFit({ width, height }) {
    return Math.min(this.room.width / width, this.room.height / height);
  }

  // fit shows all of an extent or, if that needs less than the least scale, the part
  // around a point. The element then has the class "clipped".
  fit(extent, around, least, most) {
    const scale = Math.max(Math.min(this.scaleToFit(extent), most), least);
    const offset = (room, length, focus) => length * scale <= room + 1
      ? (room - length * scale) / 2
      : Math.min(0, Math.max(room - length * scale, room / 2 - focus * scale));
    this.element.classList.toggle("clipped", scale > this.scaleToFit(extent) * 1.04);
    this.#place(offset(this.room.width, extent.width, around.x), offset(this.room.height, extent.height, around.y), scale, false);
  }

  // reveal pans as little as brings a box into view, or its start if it is too large.
  reveal(box) {
    const shift = (origin, room, middle, length) => {
      const start = origin + (middle - length / 2) * this.scale;
      return Math.max(Math.min(0, room - 8 - start - length * this.scale), 8 - start);
    };
    this.#place(this.x + shift(this.x, this.room.width, box.x, box.width), this.y + shift(this.y, this.room.height, box.y, box.height), this.scale, this.moved);
  }
}
