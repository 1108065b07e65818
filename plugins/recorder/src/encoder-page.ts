/** One picture of the video. */
export interface Picture {
  /** Base64; absent when the screen has not changed since the last picture. */
  jpeg?: string;
  /** Milliseconds from the start of the video. */
  time: number;
  /** Click marks: their place as fractions of the screen, and their progress from 0 to 1. */
  marks: { x: number; y: number; age: number }[];
}

/** The reply to each picture. */
export type Encoded =
  { data: string; type: 'key' | 'delta'; time: number; width: number; height: number } | { error: string };

/** Runs in a browser page, for its video encoder, so it can use nothing from this module. */
function encodePictures(): void {
  const MAX_SIDE = 1920;
  const KEY_FRAME_INTERVAL_MS = 3000;
  const socket = new WebSocket(location.href.replace('http', 'ws'));
  const reply = (encoded: Encoded): void => socket.send(JSON.stringify(encoded));
  const fail = (error: unknown): void => reply({ error: String(error) });
  const canvas = new OffscreenCanvas(2, 2);
  const pen = canvas.getContext('2d', { alpha: false }) as OffscreenCanvasRenderingContext2D;
  let screen: ImageBitmap | undefined;
  let lastKeyFrame = -KEY_FRAME_INTERVAL_MS;

  const encoder = new VideoEncoder({
    error: fail,
    output(chunk: EncodedVideoChunk): void {
      const bytes = new Uint8Array(chunk.byteLength);
      chunk.copyTo(bytes);
      const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
      reply({ data, type: chunk.type, time: chunk.timestamp / 1000, width: canvas.width, height: canvas.height });
    },
  });

  function configure({ width, height }: ImageBitmap): void {
    const even = (side: number): number => 2 * Math.ceil((side * Math.min(1, MAX_SIDE / Math.max(width, height))) / 2);
    canvas.width = even(width);
    canvas.height = even(height);
    // In quality mode no picture is dropped, so each one gets its reply.
    encoder.configure({ codec: 'vp8', width: canvas.width, height: canvas.height, bitrate: 4e6, framerate: 15 });
  }

  function draw(image: ImageBitmap, marks: Picture['marks']): void {
    // Tabs differ in size, and a video has only one.
    const scale = Math.min(canvas.width / image.width, canvas.height / image.height);
    const [width, height] = [image.width * scale, image.height * scale];
    const [left, top] = [(canvas.width - width) / 2, (canvas.height - height) / 2];
    pen.fillStyle = '#222';
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(image, left, top, width, height);
    for (const { x, y, age } of marks) {
      pen.beginPath();
      pen.arc(left + x * width, top + y * height, 12 + 16 * age, 0, 2 * Math.PI);
      pen.fillStyle = `rgb(255 0 60 / ${0.45 * (1 - age)})`;
      pen.strokeStyle = `rgb(255 0 60 / ${1 - age / 2})`;
      pen.lineWidth = 4;
      pen.fill();
      pen.stroke();
    }
  }

  async function encode({ jpeg, time, marks }: Picture): Promise<void> {
    if (jpeg) {
      screen?.close();
      screen = await createImageBitmap(await (await fetch(`data:image/jpeg;base64,${jpeg}`)).blob());
    }
    if (!screen) throw new Error('The first picture has no image');
    if (encoder.state === 'unconfigured') configure(screen);
    draw(screen, marks);
    const keyFrame = time - lastKeyFrame >= KEY_FRAME_INTERVAL_MS;
    if (keyFrame) lastKeyFrame = time;
    const frame = new VideoFrame(canvas, { timestamp: time * 1000 });
    encoder.encode(frame, { keyFrame });
    frame.close();
  }

  socket.onmessage = ({ data }) => encode(JSON.parse(data)).catch(fail);
}

export const ENCODER_PAGE: string = `<!doctype html><title>Video encoder</title><script>(${encodePictures})()</script>`;
