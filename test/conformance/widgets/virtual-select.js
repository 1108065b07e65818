// A dropdown as component libraries build it: an empty input under the chosen text, copies of the options for screen
// readers, and a list that draws only the rows in view and follows nothing but the wheel.
const ROW = 30;
const VISIBLE_ROWS = 5;

window.virtualSelect = (id, label, options, { several = false, filters = false, frozen = false } = {}) => {
  const field = document.createElement('div');
  field.innerHTML = `<label for=${id}>${label}</label>
    <div style="cursor:pointer;width:240px"><div style="border:1px solid;position:relative;height:30px">
      <input id=${id} type=search role=combobox aria-controls=${id}-list aria-expanded=false ${filters ? '' : 'readonly'}
        style="border:0;position:absolute;inset:0;background:none;opacity:${Number(filters)}"><span></span></div></div>`;
  (document.querySelector('[role=dialog]') ?? document.body).append(field);
  const input = field.querySelector('input');
  const popup = document.body.appendChild(document.createElement('div'));
  popup.hidden = true;
  popup.innerHTML = `<div role=listbox id=${id}-list style="width:0;height:0;overflow:hidden"></div>
    <div style="position:relative"><div style="max-height:${ROW * VISIBLE_ROWS}px;overflow:hidden"><div></div></div>
    <div style="position:absolute;inset:0 0 0 auto;width:8px"><div style="height:40px;cursor:pointer"></div></div></div>`;
  const copies = popup.firstChild;
  const pane = popup.lastChild.firstChild;
  let chosen = [];
  let active = 0;

  function draw() {
    const shown = options.filter((option) => option.includes(input.value));
    const first = Math.floor(pane.scrollTop / ROW);
    copies.innerHTML = shown
      .slice(active, active + 2)
      .map((option, index) => `<div role=option id=${id}-${active + index}>${option}</div>`)
      .join('');
    input.setAttribute('aria-activedescendant', `${id}-${active}`);
    pane.firstChild.style = `box-sizing:border-box;height:${shown.length * ROW}px;padding-top:${first * ROW}px`;
    pane.firstChild.innerHTML = shown
      .slice(first, first + VISIBLE_ROWS + 1)
      .map((it) => `<div aria-selected=${chosen.includes(it)} style="height:${ROW}px;cursor:pointer">${it}</div>`)
      .join('');
    input.nextSibling.innerHTML =
      chosen.map((option) => `<span>${option}</span>`).join(' ') || '<span style="color:#999">Choose</span>';
  }

  function show(isOpen) {
    const { left, bottom } = input.getBoundingClientRect();
    popup.style = `position:fixed;left:${left}px;top:${bottom + 2}px;width:240px;background:#eee;z-index:9`;
    popup.hidden = !isOpen;
    input.setAttribute('aria-expanded', isOpen);
    draw();
  }

  input.parentElement.addEventListener('click', () => {
    input.focus();
    show(true);
  });
  input.addEventListener('input', () => show(true));
  input.addEventListener('blur', () => show(false));
  input.addEventListener('keydown', ({ key }) => {
    if (key === 'ArrowDown') active++;
    if (key === 'Backspace' && !input.value) chosen.pop();
    show(key !== 'Escape');
  });
  pane.addEventListener('wheel', (event) => {
    event.preventDefault();
    if (!frozen) pane.scrollTop += event.deltaY;
    draw();
  });
  popup.addEventListener('mousedown', (event) => event.preventDefault());
  pane.addEventListener('click', ({ target: { textContent: option } }) => {
    if (!several) chosen = [option];
    else chosen = chosen.includes(option) ? chosen.filter((it) => it !== option) : [...chosen, option];
    input.value = '';
    report(chosen.join('+'));
    show(several);
  });
  draw();
};
