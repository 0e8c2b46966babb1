type Branch = Map<string, unknown>;

/** Real keys have fewer than ten segments. */
const MOST_SEGMENTS = 16;

/** Rebuilds the lists and maps behind keys such as `0.message.role`. Indexes sort as numbers, and may have gaps. */
export function unflatten(entries: [path: string, value: unknown][]): unknown {
  const root: Branch = new Map();
  for (const [path, value] of entries) {
    const segments = path.split('.', MOST_SEGMENTS);
    const leaf = segments.pop() as string;
    let branch = root;
    for (const segment of segments) {
      if (!(branch.get(segment) instanceof Map)) branch.set(segment, new Map());
      branch = branch.get(segment) as Branch;
    }
    if (!branch.has(leaf)) branch.set(leaf, value);
  }
  return plain(root);
}

function plain(value: unknown): unknown {
  if (!(value instanceof Map)) return value;
  const members = [...(value as Branch)].map(([name, member]) => [name, plain(member)] as const);
  const items = members.filter(([name]) => /^\d+$/.test(name));
  if (items.length === 0) return Object.fromEntries(members);
  return items.sort(([a], [b]) => Number(a) - Number(b)).map(([, item]) => item);
}
