import { z } from '../zod.js';

export const cookieSchema = z.object({
  name: z.string(),
  value: z.string(),
  /** Without one, the cookie belongs to the current page's host. */
  domain: z.string().optional(),
  path: z.string().optional(),
  /** Unix seconds; -1 for a session cookie. */
  expires: z.number().optional(),
  httpOnly: z.boolean().optional(),
  secure: z.boolean().optional(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
});

export const storageStateSchema = z.object({
  cookies: z.array(cookieSchema.required({ domain: true })),
  origins: z
    .array(
      z.object({
        origin: z.url({ protocol: /^https?$/ }),
        localStorage: z.array(z.object({ name: z.string(), value: z.string() })),
      }),
    )
    .default([]),
});

export type StorageState = z.infer<typeof storageStateSchema>;
export type Cookie = StorageState['cookies'][number];
