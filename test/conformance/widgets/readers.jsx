import { useVirtualizer } from '@tanstack/react-virtual';
import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { basicSetup, EditorView } from 'codemirror';
import { useRef } from 'react';
import { createRoot } from 'react-dom/client';

const root = document.querySelector('#root');
const range = (length, make) => Array.from({ length }, (_, index) => make(index + 1));

function Inbox() {
  const pane = useRef(null);
  const list = useVirtualizer({ count: 60, getScrollElement: () => pane.current, estimateSize: () => 30 });
  // Keyed by their place on the screen, so that React reuses the elements for other rows.
  const rows = list.getVirtualItems().map(({ index, start }, place) => [
    <div key={String(place)} style={{ position: 'absolute', transform: `translateY(${start}px)` }}>
      <span>Non lu</span> <span>Lettre {index}</span>{' '}
      <button type="button" onClick={() => report(index)}>
        Ouvrir
      </button>
    </div>,
  ]);
  return (
    <div ref={pane} style={{ height: 300, overflow: 'auto' }}>
      <div style={{ height: list.getTotalSize(), position: 'relative' }}>{rows}</div>
    </div>
  );
}

const WIDGETS = {
  inbox: () => createRoot(root).render(<Inbox />),
  grid() {
    ModuleRegistry.registerModules([AllCommunityModule]);
    root.style.cssText = 'height:300px;width:700px';
    const cellRenderer = ({ data }) =>
      Object.assign(document.createElement('button'), { textContent: 'Ship', onclick: () => report(data.part) });
    window.grid = createGrid(root, {
      animateRows: false,
      rowData: range(50, (n) => ({ part: `Bolt ${n}`, stock: 100 - n })),
      columnDefs: [{ field: 'part', pinned: 'left' }, { field: 'stock' }, { cellRenderer, pinned: 'right' }],
    });
  },
  code() {
    const doc = range(Number(root.dataset.lines), (n) => (n % 2 ? `def f${n}():` : '\treturn  1\n')).join('\n');
    const height = EditorView.theme({ '&': { height: '200px' } });
    new EditorView({ doc, parent: root, extensions: [basicSetup, height] });
  },
};

WIDGETS[root.dataset.widget]();
