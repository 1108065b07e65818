import { DndContext, MouseSensor, useDraggable, useDroppable, useSensor, useSensors } from '@dnd-kit/core';
import { arrayMove, horizontalListSortingStrategy, SortableContext, useSortable } from '@dnd-kit/sortable';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { useDropzone } from 'react-dropzone';
import toast, { Toaster } from 'react-hot-toast';
import Sortable from 'sortablejs';
import tippy from 'tippy.js';

const CITIES = ['Porto', 'Braga', 'Évora', 'Faro', 'Tomar'];
const BOX = { padding: 12, margin: 4, border: '1px solid', background: '#eee' };
const shift = (transform) => transform && `translate(${transform.x}px, ${transform.y}px)`;

function sortable(options) {
  const start = (list) => {
    const sorter = new Sortable(list, { animation: 200, ...options });
    window.state = () => sorter.toArray();
  };
  return () => (
    <ol ref={start}>
      {CITIES.map((city) => (
        <li key={city} data-id={city} style={BOX}>
          <b>⠿</b> <span>{city}</span>
        </li>
      ))}
    </ol>
  );
}

function Chip({ id }) {
  const { setNodeRef, attributes, listeners, transform, transition } = useSortable({ id });
  return (
    <div ref={setNodeRef} {...attributes} {...listeners} style={{ ...BOX, transition, transform: shift(transform) }}>
      {id}
    </div>
  );
}

function Chips() {
  const [order, setOrder] = useState(CITIES);
  const sensors = useSensors(useSensor(MouseSensor, { activationConstraint: { delay: 400, tolerance: 2 } }));
  const move = ({ active, over }) =>
    over && setOrder(arrayMove(order, order.indexOf(active.id), order.indexOf(over.id)));
  window.state = () => order;
  return (
    <DndContext sensors={sensors} onDragEnd={move}>
      <SortableContext items={order} strategy={horizontalListSortingStrategy}>
        <div style={{ display: 'flex' }}>
          {order.map((id) => (
            <Chip key={id} id={id} />
          ))}
        </div>
      </SortableContext>
    </DndContext>
  );
}

function Parcel() {
  const { setNodeRef, attributes, listeners, transform } = useDraggable({ id: 'parcel' });
  return (
    <button type="button" ref={setNodeRef} {...attributes} {...listeners} style={{ transform: shift(transform) }}>
      Paket
    </button>
  );
}

function Shelf({ id, disabled, children }) {
  return (
    <section id={id} ref={useDroppable({ id, disabled }).setNodeRef} style={{ ...BOX, height: 80 }}>
      {children}
    </section>
  );
}

function Shelves() {
  const [place, setPlace] = useState('oben');
  window.state = () => place;
  return (
    <DndContext onDragEnd={({ over }) => over && setPlace(over.id)}>
      {['oben', 'gesperrt', 'unten'].map((id) => (
        <Shelf key={id} id={id} disabled={id === 'gesperrt'}>
          {place === id && <Parcel />}
        </Shelf>
      ))}
    </DndContext>
  );
}

function Zone() {
  const { getRootProps, acceptedFiles } = useDropzone({ noClick: true });
  window.state = () => acceptedFiles.map(({ relativePath, size }) => `${relativePath} ${size}`).sort();
  return (
    <>
      <div id="zone" {...getRootProps()} style={BOX}>
        Déposez ici
      </div>
      <p id="beside">{acceptedFiles.length} reçus</p>
    </>
  );
}

function Toasts() {
  const fail = () => {
    toast.error('保存できません', { duration: 1200, removeDelay: 0 });
    fetch('/slow');
  };
  return (
    <>
      <button type="button" onClick={fail}>
        保存
      </button>
      <Toaster />
    </>
  );
}

function Tips() {
  const content = 'Uma explicação comprida, que tapa o botão ao lado';
  const explain = (button) => void tippy(button, { content, placement: 'right', interactive: true, offset: [0, 0] });
  return (
    <div style={{ margin: 60 }}>
      <style>{'.tippy-box { background: #ccc; padding: 20px }'}</style>
      <button type="button" ref={explain} onClick={() => window.report('Guardar')}>
        Guardar
      </button>
      <button type="button" onClick={() => window.report('Enviar')}>
        Enviar
      </button>
    </div>
  );
}

const WIDGETS = {
  sortable: sortable({}),
  handle: sortable({ handle: 'b', forceFallback: true }),
  locked: sortable({ sort: false }),
  chips: Chips,
  shelves: Shelves,
  zone: Zone,
  toasts: Toasts,
  tips: Tips,
};
const root = document.getElementById('root');
const Widget = WIDGETS[root.dataset.widget];
createRoot(root).render(<Widget />);
