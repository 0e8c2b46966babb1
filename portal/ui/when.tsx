import { useSyncExternalStore, type ReactNode } from 'react';
import { formatAge, formatTime } from '../../model/format.js';

const clock = new EventTarget();
setInterval(() => clock.dispatchEvent(new Event('tick')), 5000);

function onTick(listener: () => void): () => void {
  clock.addEventListener('tick', listener);
  return () => clock.removeEventListener('tick', listener);
}

/** An age that keeps up with the clock. The exact time is in its tooltip. */
export function When({ timeMs }: { timeMs: number }): ReactNode {
  const age = useSyncExternalStore(onTick, () => formatAge(timeMs));
  return (
    <time className="faint" title={formatTime(timeMs)}>
      {age}
    </time>
  );
}
