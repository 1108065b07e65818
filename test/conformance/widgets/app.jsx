import IMask from 'imask';
import Quill from 'quill';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import { List } from 'react-window';

const FRUITS = ['Apple', 'Pineapple', 'Pear', 'Plum'].map((label) => ({ label, value: label }));
const ROWS = 2000;

function Form() {
  const [form, setForm] = useState({ name: 'old', code: '', day: '', size: 'S', agreed: false, fixed: 'locked' });
  const bind = (key, read = (input) => input.value) => ({
    'aria-label': key,
    onChange: ({ target }) => setForm({ ...form, [key]: read(target) }),
  });
  window.state = form;
  return (
    <form>
      <input value={form.name} {...bind('name')} />
      <input value={form.code} {...bind('code', ({ value }) => value.toUpperCase())} />
      <input value={form.fixed} {...bind('fixed', () => 'locked')} />
      <input type="date" value={form.day} {...bind('day')} />
      <input type="checkbox" checked={form.agreed} {...bind('agreed', ({ checked }) => checked)} />
      <select value={form.size} {...bind('size')}>
        <option>S</option>
        <option>L</option>
      </select>
    </form>
  );
}

function Selects() {
  const tell = (chosen) => report([chosen].flat().map(({ value }) => value));
  return (
    <>
      <Select aria-label="Searchable" options={FRUITS} onChange={tell} />
      <Select
        aria-label="Plain"
        options={FRUITS}
        isSearchable={false}
        menuPortalTarget={document.body}
        onChange={tell}
      />
      <Select aria-label="Several" options={FRUITS} isMulti onChange={tell} />
    </>
  );
}

function Row({ index, style }) {
  return (
    <div style={style}>
      <span>Customer {index}</span>{' '}
      <button type="button" onClick={() => report(index)}>
        Open
      </button>
    </div>
  );
}

function LongDropdown() {
  const [chosen, setChosen] = useState('Choose');
  const [isOpen, setOpen] = useState(false);
  const Option = ({ index, style }) => {
    const pick = () => {
      setChosen(`Year ${1900 + index}`);
      setOpen(false);
    };
    return <div {...{ role: 'option', style, onClick: pick }}>Year {1900 + index}</div>;
  };
  return (
    <>
      <button type="button" role="combobox" aria-label="Year" aria-expanded={isOpen} onClick={() => setOpen(true)}>
        {chosen}
      </button>
      {isOpen && (
        <List
          role="listbox"
          style={{ height: 200 }}
          rowComponent={Option}
          rowCount={130}
          rowHeight={25}
          rowProps={{}}
        />
      )}
    </>
  );
}

function Results() {
  const [page, setPage] = useState(0);
  const [text, setText] = useState('');
  useEffect(() => {
    if (page) fetch('/results').then(async (response) => setText(await response.text()));
  }, [page]);
  return (
    <>
      <button type="button" onClick={() => setTimeout(() => setPage(1), 20)}>
        Load
      </button>
      <p>{text}</p>
    </>
  );
}

const root = document.querySelector('#root');
const render = (element) => createRoot(root).render(element);

const WIDGETS = {
  form: () => render(<Form />),
  selects: () => render(<Selects />),
  list: () => render(<List style={{ height: 400 }} rowComponent={Row} rowCount={ROWS} rowHeight={30} rowProps={{}} />),
  longDropdown: () => render(<LongDropdown />),
  results: () => render(<Results />),
  editor() {
    window.quill = new Quill(root);
    window.quill.setText('Old draft\nSecond line');
  },
  masks() {
    root.innerHTML = '<input aria-label=Phone><input aria-label=Amount>';
    window.phone = IMask(root.firstChild, { mask: '+1 (000) 000-0000', lazy: false });
    window.amount = IMask(root.lastChild, { mask: Number, thousandsSeparator: ',', radix: '.' });
  },
};

WIDGETS[root.dataset.widget]();
