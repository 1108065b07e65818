// What Chrome itself says is on a page, over a connection of its own and with none of the product's code.
import CDP from 'chrome-remote-interface';

const CONTROL_ROLES = new Set(
  `button link textbox searchbox combobox listbox spinbutton slider checkbox radio switch tab menuitem menuitemcheckbox
  menuitemradio option treeitem DisclosureTriangle ColorWell Date DateTime InputTime
  doc-noteref doc-backlink doc-biblioref doc-glossref`.split(/\s+/),
);

/** Runs in the page. Screen-reader-only content is in the tree, but nobody sees it. */
function canBeSeen(element, box) {
  const up = (each) => each.assignedSlot ?? each.parentElement ?? each.getRootNode().host;
  let boxed = element;
  while (getComputedStyle(boxed).display === 'contents') boxed = up(boxed);
  if (!boxed.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  if (box.width <= 1 || box.height <= 1 || box.right + scrollX <= 0) return false;
  for (let each = boxed; each; each = up(each)) {
    const { overflow, display } = getComputedStyle(each);
    const { width, height } = each.getBoundingClientRect();
    if (overflow !== 'visible' && display !== 'contents' && (width <= 1 || height <= 1)) return false;
  }
  return true;
}

/** Runs in the page, on a control. */
function describeControl(selectors) {
  const shows = (element) => canBeSeen(element, element.getBoundingClientRect());
  // A snapshot gives these as the options or the value of the field that holds them.
  const isPartOfField = this.matches('select option, [role=combobox] [role=textbox][aria-readonly=true]');
  return {
    // A restyled checkbox is seen through its label.
    visible: !isPartOfField && [this, ...(this.labels ?? [])].some(shows),
    html: this.outerHTML.replace(/\s+/g, ' ').slice(0, 200),
    selectors: selectors.filter((selector) => this.matches(selector)),
  };
}

/** Runs in the page. */
function visibleTexts(node) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (!node.data.trim()) return [];
    const range = node.ownerDocument.createRange();
    range.selectNode(node);
    const parent = node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
    return canBeSeen(parent, range.getBoundingClientRect()) ? [node.data] : [];
  }
  return [...node.childNodes, node.shadowRoot, node.contentDocument].filter(Boolean).flatMap(visibleTexts);
}

const frameIds = ({ frame, childFrames = [] }) => [frame.id, ...childFrames.flatMap(frameIds)];

/**
 * The visible controls of the accessibility tree and the visible text nodes, in every same-origin frame and open shadow
 * root. Each control says which of `selectors` it matches.
 */
export async function readChromeView(port, url, selectors) {
  const client = await CDP({ host: '127.0.0.1', port, local: true, target: (all) => all.find((it) => it.url === url) });
  const { Accessibility, DOM, Page, Runtime } = client;
  const valueIn = ({ result, exceptionDetails }) => {
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  };
  const describe = async ({ backendDOMNodeId, role, name }) => {
    const { object } = await DOM.resolveNode({ backendNodeId: backendDOMNodeId });
    const described = await Runtime.callFunctionOn({
      objectId: object.objectId,
      functionDeclaration: `function (selectors) { ${canBeSeen}; return (${describeControl}).call(this, selectors); }`,
      arguments: [{ value: selectors }],
      returnByValue: true,
    });
    return { role: role.value, name: name?.value ?? '', ...valueIn(described) };
  };
  try {
    const controls = [];
    for (const frameId of frameIds((await Page.getFrameTree()).frameTree)) {
      const { nodes } = await Accessibility.getFullAXTree({ frameId });
      for (const node of nodes)
        if (!node.ignored && CONTROL_ROLES.has(node.role?.value)) controls.push(await describe(node));
    }
    const expression = `(() => { ${canBeSeen}; ${visibleTexts}; return visibleTexts(document); })()`;
    const texts = valueIn(await Runtime.evaluate({ expression, returnByValue: true }));
    return { controls: controls.filter(({ visible }) => visible), texts };
  } finally {
    await client.close();
  }
}
