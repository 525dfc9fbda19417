function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const cards = data.cards.map(({ cell, picture, caption, warning }) =>
    element(
      "button",
      { onclick: () => setTriggerValue("cell", cell), title: [cell, caption, warning].filter(Boolean).join("\n") },
      picture ? element("img", { src: picture, alt: "" }) : element("div", {}, "No drawing"),
      element("b", {}, cell),
      element("span", {}, caption),
      element("span", { className: "warning" }, warning),
    ),
  );
  parentElement.querySelector("section")?.remove();
  parentElement.append(element("section", {}, ...cards));
}
