import { EncodedPacket, EncodedVideoPacketSource, FilePathTarget, Output, WebMOutputFormat } from 'mediabunny';
import type { Packet } from './encoder.js';
import { FRAME_MS } from './timeline.js';

/** A VP8 WebM file, written as it grows so that a long run does not fill the memory. */
export class WebmFile {
  private readonly track = new EncodedVideoPacketSource('vp8');
  private readonly output: Output;

  constructor(path: string) {
    this.output = new Output({ format: new WebMOutputFormat(), target: new FilePathTarget(path, { chunked: false }) });
    this.output.addVideoTrack(this.track);
  }

  async add({ data, type, time, width, height }: Packet): Promise<void> {
    if (this.output.state === 'pending') await this.output.start();
    const packet = new EncodedPacket(Buffer.from(data, 'base64'), type, time / 1000, FRAME_MS / 1000);
    await this.track.add(packet, { decoderConfig: { codec: 'vp8', codedWidth: width, codedHeight: height } });
  }

  /** Writes the length and the index. False if there was no picture. */
  async close(): Promise<boolean> {
    if (this.output.state === 'pending') return false;
    await this.output.finalize();
    return true;
  }
}
