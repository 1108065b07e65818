/** Finds an element's ref in a peer's snapshot, which has a line for each element with its role and quoted name. */
export function refFinder(pattern, prefix = '') {
  return (snapshot, { role, name }) => {
    const line = snapshot.split('\n').find((each) => each.includes(`${role} "${name}"`));
    const ref = pattern.exec(line ?? '')?.[1];
    return ref && prefix + ref;
  };
}
