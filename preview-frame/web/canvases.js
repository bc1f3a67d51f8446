// The pixels of a canvas that the GPU or a worker draws cannot be read back later, so it is marked as drawn.
const { prototype } = HTMLCanvasElement;
const { getContext, transferControlToOffscreen } = prototype;

Object.assign(prototype, {
  /** @this {HTMLCanvasElement} @param {Parameters<typeof getContext>} given */
  getContext(...given) {
    if (given[0] !== "2d") this.toggleAttribute("data-drawn", true);
    return getContext.apply(this, given);
  },
  /** @this {HTMLCanvasElement} */
  transferControlToOffscreen() {
    this.toggleAttribute("data-drawn", true);
    return transferControlToOffscreen.call(this);
  },
});
