// Bootstrap, Bulma, MUI and Semantic UI mark a card, or the only item of a list, by its class alone.

/** It can only make a ref go stale sooner. */
export const isCalledCard = (element: Element): boolean =>
  /(^|[\s_-])(card|item)(\s|$)|Card-root/.test(element.getAttribute('class') ?? '');

/** Such words make a poor name for a row in a message. */
export const isCalledBadge = (element: Element): boolean =>
  /(^|[\s_-])(badge|status|chip|pill)($|[\s_-])/i.test(element.getAttribute('class') ?? '');
