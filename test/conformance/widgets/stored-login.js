import { get, set } from 'idb-keyval';

const HMAC = { name: 'HMAC', hash: 'SHA-256' };
const keyOf = (extractable) => crypto.subtle.generateKey(HMAC, extractable, ['sign']);

window.signIn = async () => {
  const user = { name: 'Åsa', since: new Date(0), id: 2n ** 70n, salt: new Uint8Array([0, 255]), none: undefined };
  Object.assign(user, { self: user, roles: new Set(['admin']), limits: new Map([[1, [Number.NaN]]]) });
  await set(['user', 1], { user, photo: new File(['png'], 'me.png'), key: await keyOf(true) });
  await set('device', await keyOf(false));
};

window.describe = async () => {
  const { user, photo, key } = await get(['user', 1]);
  const signature = new Uint8Array(await crypto.subtle.sign(HMAC, key, user.salt));
  const facts = [user.name, user.since.getTime(), user.id + 1n, 'none' in user, user.self === user];
  return [...facts, user.roles.has('admin'), user.limits.get(1), photo.name, await photo.text(), signature].join('|');
};
