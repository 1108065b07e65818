export interface Emulation {
  width: number;
  height: number;
  scale?: number;
  mobile?: boolean;
  userAgent?: string;
}

const safariOn = (device: string): string =>
  `Mozilla/5.0 (${device} OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1`;

export const DEVICES = {
  iphone: { width: 393, height: 852, scale: 3, mobile: true, userAgent: safariOn('iPhone; CPU iPhone') },
  ipad: { width: 820, height: 1180, scale: 2, mobile: true, userAgent: safariOn('iPad; CPU') },
  pixel: {
    width: 412,
    height: 915,
    scale: 2.625,
    mobile: true,
    userAgent:
      'Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36',
  },
  laptop: { width: 1280, height: 720 },
  desktop: { width: 1920, height: 1080 },
} as const satisfies Record<string, Emulation>;

export const DEVICE_NAMES = Object.keys(DEVICES) as (keyof typeof DEVICES)[];
