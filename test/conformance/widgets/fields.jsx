import { Combobox } from '@base-ui/react/combobox';
import { Menu } from '@base-ui/react/menu';
import { NumberField } from '@base-ui/react/number-field';
import { OTPField } from '@base-ui/react/otp-field';
import { Select } from '@base-ui/react/select';
import { Switch } from '@base-ui/react/switch';
import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import { French } from 'flatpickr/dist/l10n/fr.js';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { useTimescape } from 'timescape/react';
import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.css';

const root = document.querySelector('#root');
const TOWNS = ['Αθήνα', 'Αθήνα Κέντρο', 'Βόλος', 'Πάτρα'];
const POPUP = { background: '#eee', minWidth: 160 };

/** Renders a controlled component, whose value is the page's `state()`. */
function controlled(initial, draw) {
  function App() {
    const [value, setValue] = useState(initial);
    window.state = () => value;
    return draw(value, (next) => setValue(next));
  }
  flushSync(() => createRoot(root).render(<App />));
}

const popup = (Kit, children) => (
  <Kit.Portal>
    <Kit.Positioner>
      <Kit.Popup style={POPUP}>{children}</Kit.Popup>
    </Kit.Positioner>
  </Kit.Portal>
);

const select = (multiple) => (value, set) => (
  <Select.Root multiple={multiple} value={value} onValueChange={set}>
    <Select.Trigger aria-label="Πόλη">
      <Select.Value />
    </Select.Trigger>
    {popup(
      Select,
      TOWNS.map((town) => (
        <Select.Item key={town} value={town}>
          <Select.ItemText>{town}</Select.ItemText>
        </Select.Item>
      )),
    )}
  </Select.Root>
);

function Moment({ value, set }) {
  const { getRootProps, getInputProps } = useTimescape({ date: value, onDateChange: set, hour12: true });
  const part = (unit) => <input {...getInputProps(unit)} id={unit} />;
  return (
    <div {...getRootProps()}>
      {part('days')}.{part('months')}.{part('years')} {part('hours')}:{part('minutes')} {part('am/pm')}
    </div>
  );
}

function calendar(options) {
  document.documentElement.lang = 'fr';
  root.innerHTML = '<input aria-label=Départ>';
  const picker = flatpickr(root.firstChild, {
    locale: French,
    dateFormat: 'd/m/Y',
    defaultDate: '05/03/2027',
    ...options,
  });
  window.state = () => picker.selectedDates.map((date) => picker.formatDate(date, 'Y-m-d')).join();
}

const WIDGETS = {
  select: () => controlled('Αθήνα Κέντρο', select(false)),
  multiSelect: () => controlled(['Βόλος'], select(true)),
  combobox: () =>
    controlled('Βόλος', (value, set) => (
      <Combobox.Root items={TOWNS} value={value} onValueChange={set}>
        <Combobox.Input aria-label="Πόλη" />
        {popup(
          Combobox,
          <Combobox.List>
            {(town) => (
              <Combobox.Item key={town} value={town}>
                {town}
              </Combobox.Item>
            )}
          </Combobox.List>,
        )}
      </Combobox.Root>
    )),
  menu: () =>
    controlled('', (value, set) => (
      <Menu.Root>
        <Menu.Trigger>Partager</Menu.Trigger>
        {popup(
          Menu,
          <>
            <Menu.Item onClick={() => set('lien')}>Lien</Menu.Item>
            <Menu.CheckboxItem closeOnClick checked={value === 'public'} onCheckedChange={() => set('public')}>
              Public
            </Menu.CheckboxItem>
            <Menu.SubmenuRoot>
              <Menu.SubmenuTrigger>Envoyer</Menu.SubmenuTrigger>
              {popup(
                Menu,
                ['Courriel', 'Lien'].map((way) => (
                  <Menu.Item key={way} onClick={() => set(`envoi ${way}`)}>
                    {way}
                  </Menu.Item>
                )),
              )}
            </Menu.SubmenuRoot>
          </>,
        )}
      </Menu.Root>
    )),
  number() {
    document.documentElement.lang = 'de';
    controlled(5, (value, set) => (
      <NumberField.Root
        locale="de"
        max={5000}
        format={{ style: 'currency', currency: 'EUR' }}
        value={value}
        onValueChange={set}
      >
        <NumberField.Input aria-label="Preis" />
      </NumberField.Root>
    ));
  },
  code: () =>
    controlled('1111', (value, set) => (
      <OTPField.Root length={4} value={value} onValueChange={set}>
        {[1, 2, 3, 4].map((place) => (
          <OTPField.Input key={place} style={{ width: 30 }} />
        ))}
      </OTPField.Root>
    )),
  switch: () =>
    controlled(false, (value, set) => (
      <Switch.Root
        aria-label="Alarm"
        checked={value}
        onCheckedChange={set}
        style={{ display: 'block', width: 40, height: 20 }}
      />
    )),
  moment: () => controlled(new Date(2027, 1, 10, 9, 5), (value, set) => <Moment value={value} set={set} />),
  calendar: () => calendar({ disable: ['20/03/2027'] }),
  typedCalendar: () => calendar({ allowInput: true }),
  tomSelect() {
    root.innerHTML = `<select id=towns multiple>${TOWNS.map((town) => `<option>${town}`).join('')}</select>`;
    const tom = new TomSelect(root.firstChild, { items: ['Βόλος'] });
    window.state = () => tom.getValue();
  },
};

WIDGETS[root.dataset.widget]();
