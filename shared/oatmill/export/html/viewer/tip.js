// The tooltip that tells what the box under the pointer holds.

const MAX_TIP_CHARS = 300;

class Tip {
  node = html("div", { class: "tip", role: "tooltip", hidden: true });

  describe(page, item) {
    const confidence = item.confidence ?? page.confidence;
    const names = {
      block: item.id,
      cell: `row ${item.row + 1}, column ${item.column + 1}`,
      field: "field",
      warning: "warning",
    };
    const facts = [
      names[item.kind] ?? `${inWords(item.kind)}, ${item.order} in reading order`,
      confidence == null ? "native text" : `confidence ${percent(confidence)}`,
    ];
    const text = item.text.length > MAX_TIP_CHARS ? `${item.text.slice(0, MAX_TIP_CHARS)}…` : item.text;
    refill(this.node, html("p", { dir: "auto" }, text), html("small", {}, facts.join(" · ")));
  }

  showAt({ clientX, clientY }) {
    this.node.hidden = false;
    const { offsetWidth: width, offsetHeight: height } = this.node;
    const top = clientY + 18 + height < innerHeight ? clientY + 18 : clientY - 12 - height;
    this.node.style.left = `${Math.max(8, Math.min(clientX + 14, innerWidth - width - 24))}px`;
    this.node.style.top = `${Math.max(8, top)}px`;
  }

  hide() {
    this.node.hidden = true;
  }
}
