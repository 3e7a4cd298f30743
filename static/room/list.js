// A scrolling list that builds its rows only as they come near, so thousands cost no more than dozens.
import { fill, h } from "../kit.js";

const ROWS_PER_CHUNK = 25;

export class LazyList {
  #chunks = [];
  #scrolledMs = -Infinity;

  constructor(label, { rowRem, render }) {
    Object.assign(this, { rowRem, render, items: [] });
    this.element = h(".scroller", { role: "group", tabindex: 0, "aria-label": label });
    const onNear = (entries) => entries.forEach((entry) => entry.isIntersecting && this.#build(this.#chunks.indexOf(entry.target)));
    this.nearby = new IntersectionObserver(onNear, { root: this.element, rootMargin: "600px" });
    for (const type of ["wheel", "touchmove", "pointerdown"]) {
      this.element.addEventListener(type, () => (this.#scrolledMs = performance.now()), { passive: true });
    }
  }

  /** Someone is reading it, so it should not move by itself. */
  get isInUse() {
    return performance.now() - this.#scrolledMs < 4000;
  }

  set(items, emptyState) {
    const { scrollTop } = this.element;
    const built = this.#chunks.map((chunk) => chunk.hasChildNodes());
    this.items = items;
    this.nearby.disconnect();
    this.#chunks = Array.from({ length: Math.ceil(items.length / ROWS_PER_CHUNK) }, () => h("div"));
    this.#chunks.forEach((chunk, index) => {
      chunk.style.height = `${ROWS_PER_CHUNK * this.rowRem}rem`;
      if (index === 0 || built[index]) this.#build(index);
      else this.nearby.observe(chunk);
    });
    fill(this.element, items.length ? this.#chunks : emptyState);
    this.element.scrollTop = scrollTop;
  }

  #build(index) {
    const chunk = this.#chunks[index];
    if (!chunk || chunk.hasChildNodes()) return;
    chunk.style.height = "";
    fill(chunk, this.items.slice(index * ROWS_PER_CHUNK, (index + 1) * ROWS_PER_CHUNK).map(this.render));
  }

  row(index) {
    const chunk = Math.floor(index / ROWS_PER_CHUNK);
    for (const near of [chunk - 1, chunk, chunk + 1]) this.#build(near);
    return this.#chunks[chunk]?.children[index % ROWS_PER_CHUNK];
  }

  /** Scrolls the list alone, never the page. `row` is centred in the part of the list that is in the viewport. */
  reveal(row) {
    const { clientHeight } = this.element;
    const availableHeight = innerHeight - this.element.getBoundingClientRect().top;
    const visibleHeight = availableHeight > 0 ? Math.min(clientHeight, availableHeight) : clientHeight;
    this.element.scrollTop = row.offsetTop - Math.max(visibleHeight - row.offsetHeight, 0) / 2;
  }
}
