export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f8, #101318);
  --card: light-dark(#ffffff, #191d25);
  --well: light-dark(#f5f6f8, #12151b);
  --line: light-dark(#dfe3ea, #2c323e);
  --text: light-dark(#1a1f29, #e6e9ef);
  --soft: light-dark(#596376, #9aa4b6);
  --good: light-dark(#13753b, #5fd38d);
  --bad: light-dark(#bf2430, #ff8a8f);
  --warn: light-dark(#8f5a00, #f2c14e);
  --tone: var(--warn);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, monospace;
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.55 system-ui, sans-serif; }
main { max-width: 1040px; margin: auto; padding: 40px 20px; overflow-wrap: anywhere; }
h1 { margin: 14px 0 8px; font-size: 26px; line-height: 1.3; white-space: pre-wrap; }
h1.long { font-size: 17px; font-weight: 600; max-height: 16em; overflow: auto; }
h2, dt { color: var(--soft); font-size: 12px; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; }
h2 { margin: 32px 0 10px; }
p, dd, dl, pre, figure { margin: 0; }
.good { --tone: var(--good); }
.bad { --tone: var(--bad); }
.soft { color: var(--soft); font-size: 13px; }
.badge, .number { color: var(--tone); background: color-mix(in srgb, var(--tone) 13%, var(--card)); font-weight: 650; }
.badge { display: inline-block; padding: 3px 12px; border-radius: 99px; font-size: 13px; text-transform: capitalize; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 16px 18px; }
.verdict { margin-top: 20px; border-left: 4px solid var(--tone); }
.verdict h2 { margin: 0 0 4px; color: var(--tone); }
.verdict p { font-size: 16px; white-space: pre-wrap; max-height: 32em; overflow: auto; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); gap: 12px; margin-top: 12px; }
.figures span { white-space: pre-line; }
.figures b { display: block; font-size: 22px; font-variant-numeric: tabular-nums; }
ol { display: grid; gap: 10px; margin: 0; padding: 0; list-style: none; }
.step { display: grid; grid-template-columns: 30px minmax(0, 1fr) auto; gap: 0 14px; align-items: start; }
.step.bad { border-color: color-mix(in srgb, var(--bad) 55%, var(--line)); }
.step > div { display: grid; gap: 7px; }
.number { width: 30px; border-radius: 15px; line-height: 30px; text-align: center; font-size: 13px; }
h3 { margin: 4px 0 0; font: 600 14px/1.55 var(--mono); white-space: pre-wrap; }
.reason { color: var(--soft); border-left: 2px solid var(--line); padding-left: 10px; white-space: pre-wrap; }
pre { max-height: 18em; overflow: auto; padding: 8px 10px; border-radius: 6px; background: var(--well); }
pre { font: 12.5px/1.55 var(--mono); white-space: pre-wrap; }
.step.bad pre { color: var(--bad); }
img, video { display: block; max-width: 100%; border: 1px solid var(--line); border-radius: 8px; }
video { width: 100%; max-height: 70vh; background: #000; }
.step label { width: 320px; cursor: zoom-in; position: relative; }
.step input { position: absolute; opacity: 0; }
.step input:focus-visible + img { outline: 2px solid Highlight; }
.step label:has(:checked) { grid-column: 2 / -1; width: auto; margin-top: 12px; cursor: zoom-out; }
footer { margin-top: 28px; }
@media (max-width: 720px) { .step label { grid-column: 2 / -1; width: auto; margin-top: 12px; } }
@media print { .card { break-inside: avoid; } pre, .verdict p, h1.long { max-height: none; } video { display: none; } }
`;
