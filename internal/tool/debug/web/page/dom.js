// A program's text only ever enters the page through textContent, so it can never be markup.

/**
 * Finds one of the page's elements.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves an element alone if it has the text already, which keeps a selection and spares the layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives a parent one child for each item. Children are kept from frame to frame, so that a click or the focus survives.
 * @template Item
 * @template {HTMLElement} Child
 * @param {Element} parent
 * @param {Item[]} items
 * @param {() => Child} create
 * @param {(child: Child, item: Item, index: number) => void} update
 */
export function sync(parent, items, create, update) {
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  items.forEach((item, index) => {
    update(/** @type {Child} */ (parent.children[index] ?? parent.appendChild(create())), item, index);
  });
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element afresh, unless it shows the same data already. It reports whether it did.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => (Node | string)[]} children
 */
export function redraw(element, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return false;
  drawn.set(element, key);
  element.replaceChildren(...children());
  return true;
}

/**
 * @param {string} text
 * @param {() => void} action
 */
export function link(text, action) {
  const button = make("button", "link", text);
  button.type = "button";
  button.onclick = action;
  return button;
}

/**
 * Makes a row of buttons choose one of their values.
 * @param {HTMLElement} tabs
 * @param {string} first
 * @param {(value: string) => void} choose
 */
export function tabbed(tabs, first, choose) {
  /** @param {string} value */
  const select = (value) => {
    for (const tab of tabs.querySelectorAll("button")) tab.ariaPressed = String(tab.value === value);
    choose(value);
  };
  tabs.onclick = (event) => {
    if (event.target instanceof HTMLButtonElement) select(event.target.value);
  };
  select(first);
}

const groups = new Intl.NumberFormat("en-US");
const abridged = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

/** @param {number} n */
export const grouped = (n) => groups.format(n);

/**
 * Writes a number in seven characters at most.
 * @param {number} n
 */
export const brief = (n) => (n < 1e6 ? groups.format(n) : abridged.format(n));
