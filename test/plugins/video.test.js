import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { daemonStatus } from '../../dist/daemon/ipc/remote.js';
import { createQuickCli } from '../cli/rig.js';
import { startSite } from '../support/site.js';

const [WIDTH, HEIGHT] = [128, 72];

function probe(path) {
  const args = ['-v', 'error', '-of', 'json', '-show_format', '-show_streams', path];
  const { streams, format } = JSON.parse(execFileSync('ffprobe', args));
  return {
    codec: streams[0].codec_name,
    size: [streams[0].width, streams[0].height],
    seconds: Number(format.duration),
  };
}

/** Decodes every frame at a tenth of its size, and gives the strongest colour at a point of the page in each. */
function coloursAt(path, x, y) {
  const output = ['-fps_mode', 'passthrough', '-s', `${WIDTH}x${HEIGHT}`, '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-'];
  const pixels = execFileSync('ffmpeg', ['-v', 'error', '-xerror', '-i', path, ...output], { maxBuffer: 2 ** 28 });
  const colours = [];
  for (let at = ((y / 10) * WIDTH + x / 10) * 3; at < pixels.length; at += WIDTH * HEIGHT * 3) {
    const channels = [...pixels.subarray(at, at + 3)];
    const strongest = Math.max(...channels);
    const colour =
      strongest - Math.min(...channels) < 30 ? 'white' : ['red', 'green', 'blue'][channels.indexOf(strongest)];
    if (colour !== colours.at(-1)) colours.push(colour);
  }
  return colours;
}

describe('--record-video', () => {
  const cli = createQuickCli();
  let site;
  let page;
  const runArgs = (goal, ...flags) => [
    'run',
    goal,
    '--engine',
    'cdp',
    '--url',
    page,
    '--record-video',
    '--json',
    ...flags,
  ];
  const videoIn = ({ stderr }) => /📹 Recording to: (.*)/.exec(stderr)[1];

  before(async () => {
    site = await startSite();
    site.route('/blue', '<body style="background:blue">');
    page = site.route(
      '/',
      `<style>button { position: fixed; left: 200px; top: 200px; width: 200px; height: 200px; border: 0; background: white; color: white }</style>
      <body style="background:lime"><button>Here</button><a href=/blue target=_blank>Other tab</a>`,
    );
  });
  after(async () => {
    site.stop();
    await cli.dispose();
  });

  describe('of a run that completes', () => {
    let result;
    let video;
    before(async () => {
      const goal = 'wait 1 second; click "Here"; wait 1 second; click "Other tab"; wait 1 second';
      result = await cli.ok(...runArgs(goal));
      video = videoIn(result);
    });

    it('is a private WebM in the state folder, named in the result', () => {
      assert.equal(dirname(dirname(video)), join(cli.home, 'browser_screenshots'));
      assert.ok(result.stdout.includes(JSON.stringify(video)));
      assert.equal(statSync(video).mode & 0o077, 0);
      const { codec, size } = probe(video);
      assert.deepEqual([codec, size], ['vp8', [1280, 720]]);
    });

    it('lasts as long as the run, though the page was still', () => {
      const { seconds } = probe(video);
      assert.ok(seconds >= 3 && seconds <= result.json.usage.total_ms / 1000 + 0.5, `${seconds} s`);
    });

    it('follows the run into a new tab', () => {
      assert.deepEqual(
        coloursAt(video, 900, 600).filter((colour) => colour !== 'white'),
        ['green', 'blue'],
      );
    });

    it('marks a click where it fell, for a moment', () => {
      assert.match(coloursAt(video, 300, 300).join(' '), /^white red white blue$/);
    });
  });

  it('is written when the run fails, and does not replace an earlier one in --screenshots', async () => {
    const earlier = join(cli.folder, 'recording.webm');
    writeFileSync(earlier, 'earlier');
    const result = await cli.browser(...runArgs('click "Here"; expect a download', '--screenshots', '.'));
    assert.equal(result.code, 1);
    assert.equal(videoIn(result), join(cli.folder, 'recording (1).webm'));
    assert.equal(coloursAt(videoIn(result), 900, 600).at(-1), 'green');
    assert.equal(readFileSync(earlier, 'utf8'), 'earlier');
  });

  it('leaves out the pages that show a typed card', async () => {
    site.route(
      '/review',
      ({ url }) => `<body style="background:red">${url.searchParams.get('n')} <a href=/blue>Next</a>`,
    );
    const form = `<form action=/review><input name=n aria-label=Number oninput="document.body.style.background='red'">`;
    const url = site.route('/card', `<body style="background:lime">${form}</form>`);
    const goal = `go to ${url}; fill Number with 4242424242424242; wait 1 second; press Enter; wait 1 second; click "Next"`;
    const colours = coloursAt(videoIn(await cli.ok(...runArgs(goal))), 900, 600);
    assert.deepEqual([colours.includes('red'), colours.at(-1)], [false, 'blue']);
  });

  it('is written when the run is interrupted', async () => {
    const url = site.route('/stop', '<body style="background:blue"><button onclick="fetch(`/now`)">Go</button>');
    const { child, result } = cli.start('praisonai-browser', runArgs(`go to ${url}; click "Go"; wait 60 seconds`));
    site.route('/now', () => void child.kill('SIGINT'));
    const ended = await result;
    assert.equal(ended.json.status, 'cancelled');
    assert.equal(coloursAt(videoIn(ended), 900, 600).at(-1), 'blue');
  });

  it('is written when the browser dies', async () => {
    const url = site.route('/die', '<body style="background:blue"><button onclick="fetch(`/kill`)">Go</button>');
    await cli.ok('navigate', page);
    const { pid } = (await daemonStatus(cli.home)).browsers[0];
    site.route('/kill', () => void process.kill(pid, 'SIGKILL'));
    const ended = await cli.browser(...runArgs(`go to ${url}; wait 1 second; click "Go"; wait 60 seconds`));
    // The browser dies after the click was sent, so its outcome is unknown.
    assert.deepEqual([ended.code, ended.json.interruption], [1, 'BROWSER_LOST']);
    assert.equal(coloursAt(videoIn(ended), 900, 600).at(-1), 'blue');
  });
});
