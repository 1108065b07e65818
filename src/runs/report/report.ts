import { createHash } from 'node:crypto';
import { counted, formatDuration, shorten } from '../../text.js';
import { describeAction, describeOutcome, durationOf, isUnknown } from '../store/describe.js';
import type { StoredSession, StoredStep } from '../store/records.js';
import { html, Markup } from './html.js';
import { loadMedia, type Media } from './media.js';
import { STYLE } from './style.js';

const LONG_GOAL_LENGTH = 140;
const MAX_TITLE_LENGTH = 100;
const TONES = new Map([
  ['completed', 'good'],
  ['failed', 'bad'],
]);
/** No script runs and nothing is fetched, even if text were to escape into markup. */
const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
  'img-src data:',
  'media-src data:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const joined = (...facts: (string | false | null | undefined)[]): string => facts.filter(Boolean).join(' · ');
const grouped = (count: number): string => count.toLocaleString('en-US');

function figure(name: string, value: string, detail: string): Markup {
  return html`<div class="card"><dt>${name}</dt><dd><b>${value}</b><span class="soft">${detail}</span></dd></div>`;
}

function figures(session: StoredSession, steps: StoredStep[]): Markup {
  const { total_retries } = session;
  const { usage, model } = session.metadata;
  const unknown = steps.filter(isUnknown).length;
  const failures = steps.filter(({ success }) => !success).length - unknown;
  const totalMs = durationOf(session);
  const cards = [
    figure(
      'Steps',
      String(steps.length),
      joined(
        `${failures} failed`,
        unknown > 0 && `${unknown} unknown`,
        total_retries > 0 && counted(total_retries, 'fallback'),
      ),
    ),
    totalMs !== undefined &&
      figure(
        'Time',
        formatDuration(totalMs),
        usage ? `model ${formatDuration(usage.modelMs)}\nbrowser ${formatDuration(usage.browserMs)}` : '',
      ),
    usage &&
      figure('Model calls', String(usage.modelCalls), usage.modelCalls > 0 ? (model ?? '') : 'no model was asked'),
    usage &&
      figure(
        'Tokens',
        grouped(usage.inputTokens + usage.outputTokens),
        `${grouped(usage.inputTokens)} in · ${grouped(usage.outputTokens)} out`,
      ),
  ];
  return html`<dl class="figures">${cards}</dl>`;
}

function verdict(title: string, tone: string | undefined, text: string): Markup {
  return html`<section class="card verdict ${tone}"><h2>${title}</h2><p>${text}</p></section>`;
}

function stepItem(step: StoredStep, startedAt: number, media: Media | undefined): Markup {
  const { step_number, action_result: result, observation, thought, success, timestamp } = step;
  const outcome = describeOutcome(step);
  const facts = joined(
    isUnknown(step) ? 'Sent, outcome unknown' : !success && 'Failed',
    timestamp !== null && `at ${formatDuration(Math.max(0, timestamp - startedAt) * 1000)}`,
    result.durationMs !== undefined && `took ${formatDuration(result.durationMs)}`,
    observation.url,
  );
  const picture =
    media &&
    'url' in media &&
    html`<label><input type="checkbox" aria-label="Enlarge"><img alt="The page after step ${step_number}" src="${media.url}"></label>`;
  return html`<li class="card step ${success ? 'good' : !isUnknown(step) && 'bad'}"><span class="number">${step_number}</span><div>
<h3>${describeAction(step)}</h3>
${thought && html`<p class="reason">${thought}</p>`}
${outcome && html`<pre>${outcome}</pre>`}
<p class="soft">${facts}</p>
${media && 'absence' in media && html`<p class="soft">No screenshot: ${media.absence}</p>`}
</div>${picture}</li>
`;
}

function videoSection(media: Media): Markup {
  const video = 'url' in media ? html`<video controls src="${media.url}"></video>` : html`<p>${media.absence}</p>`;
  return html`<h2>Video</h2>${video}`;
}

/** A session as one HTML page that needs no other file. */
export async function renderReport(session: StoredSession, steps: StoredStep[]): Promise<string> {
  const { session_id, goal, status, error, engine, started_at, metadata } = session;
  const { answer, artifacts } = metadata;
  const screenshots = steps.flatMap(({ screenshot_path }) => screenshot_path ?? []);
  const media = await loadMedia(artifacts?.video ? [...screenshots, artifacts.video] : screenshots);
  const video = media.get(artifacts?.video ?? '');
  const tone = TONES.get(status);
  const started = `${new Date(started_at * 1000).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
  const items = steps.map((step) => stepItem(step, started_at, media.get(step.screenshot_path ?? '')));
  const hint =
    screenshots.length === 0 && 'To see the page at each step: praisonai browser run GOAL --screenshots FOLDER';
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${shorten(goal, MAX_TITLE_LENGTH)}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body><main>
<header>
<span class="badge ${tone}">${status}</span>
<h1 class="${goal.length > LONG_GOAL_LENGTH && 'long'}">${goal}</h1>
<p class="soft">${joined(started, engine && `${engine} engine`, `session ${session_id}`)}</p>
</header>
${error && verdict('Why it did not complete', tone, error)}
${answer && answer !== error && verdict('Answer', tone, answer)}
${figures(session, steps)}
${video && videoSection(video)}
<h2>Steps</h2>
${steps.length > 0 ? html`<ol>${items}</ol>` : html`<p class="soft">No step was taken.</p>`}
<footer class="soft">${joined('praisonai-browser', hint)}</footer>
</main></body>
</html>
`.source;
}
