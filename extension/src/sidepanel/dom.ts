// Pages and models write much of what the panel shows, so all of it goes in as text nodes.

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}

/** Leaves equal text alone, so that a screen reader does not say it again and a selection survives. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function showText(id: string, text: string | null | undefined): void {
  byId(id).hidden = !text;
  setText(byId(id), text ?? '');
}

export function setPill(pill: HTMLElement, state: string, text: string): HTMLElement {
  pill.dataset.state = state;
  setText(pill, text);
  return pill;
}
