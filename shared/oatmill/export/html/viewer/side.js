// One side of the viewer: a column of pages that scrolls by itself.
// Only pages near the window are drawn, so a long document costs what a short one does.

class Side {
  // `frame(page)` makes a page's section, with a `.content` that `draw(page)` fills.
  constructor({ name, label, pages, frame, draw, onDrawn, onScroll }) {
    Object.assign(this, { pages, drawContent: draw, onDrawn, drawn: new Set() });
    this.sections = new Map(pages.map((page) => [page, frame(page)]));
    const scroll = () => Math.abs(this.node.scrollTop - this.placedAt) < 1 || onScroll(this);
    this.node = html("div", { class: `side ${name}`, role: "region", "aria-label": label, scroll }, [
      ...this.sections.values(),
    ]);

    const pageOf = new Map([...this.sections].map(([page, section]) => [section, page]));
    const onNear = ({ target, isIntersecting }) =>
      isIntersecting ? this.draw(pageOf.get(target)) : this.clear(pageOf.get(target));
    this.watcher = new IntersectionObserver((changes) => changes.forEach(onNear), {
      root: this.node,
      rootMargin: "100% 0px",
    });
    this.sections.forEach((section) => this.watcher.observe(section));
  }

  draw(page) {
    if (this.drawn.has(page)) return;
    const section = this.sections.get(page);
    const { offsetTop, offsetHeight } = section;
    const top = this.node.scrollTop;
    refill(section.querySelector(".content"), this.drawContent(page));
    section.style.minHeight = "";
    this.drawn.add(page);
    this.onDrawn(section, page);
    // A page that grows above the window must not push on what is being read.
    const growth = section.offsetHeight - offsetHeight;
    if (growth && offsetTop + offsetHeight <= top + 1) this.placeAt(top + growth);
  }

  clear(page) {
    const section = this.sections.get(page);
    if (!this.drawn.has(page) || section.contains(document.activeElement)) return;
    if (!section.matches(".sized")) section.style.minHeight = `${section.offsetHeight}px`;
    section.querySelector(".content").replaceChildren();
    this.drawn.delete(page);
  }

  redraw() {
    const pages = [...this.drawn];
    this.drawn.clear();
    pages.forEach((page) => this.draw(page));
  }

  // Scrolls without its passing for the user's own scrolling.
  placeAt(top) {
    this.node.scrollTop = top;
    this.placedAt = this.node.scrollTop;
  }

  nodeOf(page, selector) {
    return this.sections.get(page).querySelector(selector);
  }

  // Draws all that can be in the window with the page, so that nothing there changes its height afterwards.
  drawAround(page) {
    this.draw(page);
    for (const by of [-1, 1]) {
      let [at, height] = [this.pages.indexOf(page) + by, 0];
      for (; this.pages[at] && height < this.node.clientHeight; at += by) {
        this.draw(this.pages[at]);
        height += this.sections.get(this.pages[at]).offsetHeight;
      }
    }
  }

  showPage(page) {
    this.drawAround(page);
    this.placeAt(this.sections.get(page).offsetTop);
  }

  reveal(node) {
    const [frame, box] = [this.node.getBoundingClientRect(), node.getBoundingClientRect()];
    const isWithin = box.top >= frame.top && box.bottom <= frame.bottom;
    const block = isWithin ? "nearest" : box.height > frame.height ? "start" : "center";
    node.scrollIntoView({ block, inline: "nearest" });
    this.placedAt = this.node.scrollTop;
  }

  shows(node) {
    const [frame, box] = [this.node.getBoundingClientRect(), node.getBoundingClientRect()];
    return box.bottom > frame.top && box.top < frame.bottom;
  }

  pageAt(y) {
    return this.pages.findLast((page) => this.sections.get(page).offsetTop <= y) ?? this.pages[0];
  }

  get page() {
    return this.pageAt(this.node.scrollTop + this.node.clientHeight / 3);
  }

  // Shows the same part of the same page as the other side. The line that is matched moves down the window
  // as the document goes by, so that the two reach their ends together.
  follow(other) {
    const stretch = ({ scrollHeight, clientHeight }) => scrollHeight / Math.max(scrollHeight - clientHeight, 1);
    const line = other.node.scrollTop * stretch(other.node);
    const page = other.pageAt(line);
    this.drawAround(page);
    const [theirs, ours] = [other.sections.get(page), this.sections.get(page)];
    const share = (line - theirs.offsetTop) / theirs.offsetHeight;
    this.placeAt((ours.offsetTop + share * ours.offsetHeight) / stretch(this.node));
  }
}
