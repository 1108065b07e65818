// Real virtual tables. Every fifth order reads the same, so that only its place tells it from the others.
import { useVirtualizer } from '@tanstack/react-virtual';
import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { useRef } from 'react';
import { createRoot } from 'react-dom/client';

const root = document.getElementById('root');
const cellText = (row, column) => (row % 5 < 2 ? 'same' : `${row}/${column}`);

function SpacedTable() {
  const pane = useRef();
  const list = useVirtualizer({
    count: 120,
    getScrollElement: () => pane.current,
    estimateSize: () => 24,
    overscan: 4,
  });
  const items = list.getVirtualItems();
  return (
    <div ref={pane} id="pane" style={{ height: 400, overflow: 'auto' }}>
      <table style={{ borderSpacing: 0 }}>
        <tbody>
          <tr style={{ height: items[0]?.start }} />
          {items.map(({ index }) => (
            <tr key={index} style={{ height: 24 }}>
              <td>{cellText(index, 0)}</td>
              <td>{cellText(index, 1)}</td>
            </tr>
          ))}
          <tr style={{ height: list.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}

if (root.dataset.widget === 'spaced') createRoot(root).render(<SpacedTable />);
else {
  ModuleRegistry.registerModules([AllCommunityModule]);
  root.style.cssText = 'height: 500px; width: 900px';
  createGrid(root, {
    columnDefs: Array.from({ length: 10 }, (_, column) => ({
      headerName: `H${column}`,
      pinned: column === 0,
      valueGetter: ({ data }) => cellText(data.row, column),
    })),
    rowData: Array.from({ length: 35 }, (_, row) => ({ row })),
  });
}
