// Short names for parts of the interfaces that this plugin implements.
import type { Browser, BrowserRequest, ContextDriver, PageDriver, PageEvent } from 'praisonai-browser/plugin';

export type Env = BrowserRequest['env'];
export type TabRequest = Parameters<Browser['openTab']>[0];
export type Cookie = Parameters<ContextDriver['setCookies']>[0][number];
export type PageInfo = Awaited<ReturnType<ContextDriver['list']>>[number];
export type FrameInfo = ReturnType<PageDriver['frames']>[number];
export type Point = Parameters<PageDriver['hover']>[0];
export type ClickInput = Parameters<PageDriver['click']>[0];
export type KeyInput = Parameters<PageDriver['press']>[0][number];
export type Emulation = Parameters<PageDriver['emulate']>[0];
export type ScreenFrame = Parameters<Parameters<PageDriver['screencast']>[0]>[0];
export type DialogInfo = Extract<PageEvent, { type: 'dialog' }>['dialog'];
