// Changes an element's children to match new markup, keeping canvases and the focus in place.

const template = document.createElement("template");

export function morph(element, markup) {
  template.innerHTML = markup;
  matchChildren(element, template.content);
}

function matchChildren(parent, wanted) {
  const nodes = [...wanted.childNodes];
  nodes.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (!old.isEqualNode(node)) match(old, node);
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

function match(old, node) {
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = node.nodeValue);
  for (const name of old.getAttributeNames()) {
    const isBitmapSize = old.nodeName === "CANVAS" && (name === "width" || name === "height");
    if (!node.hasAttribute(name) && !isBitmapSize) old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  matchChildren(old, node);
}
