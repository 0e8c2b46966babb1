import { Fragment, type ReactNode } from 'react';
import { Dialog } from '../ui/dialog.js';

const KEYS: Record<string, [keys: string, action: string][]> = {
  Anywhere: [
    ['g r', 'Go to runs'],
    ['g s', 'Go to sessions'],
    ['g d', 'Go to dashboards'],
    ['g a', 'Go to the audit'],
    ['t', 'Switch theme'],
    ['?', 'Show these keys'],
  ],
  'In a list': [
    ['j k', 'Next or previous row'],
    ['Enter', 'Open it'],
    ['/', 'Search'],
  ],
  'In a run': [
    ['j k', 'Next or previous span'],
    ['n p', 'Next or previous tool call'],
    ['e', 'Next error or finding'],
    ['h l', 'Fold or unfold a span'],
    ['z', 'Zoom to a span, and back'],
    ['a', 'Lane per agent, or tree'],
    ['v', 'Verbose: raw attributes'],
    ['c', 'Compare with another run'],
    ['/', 'Find a span'],
    ['[ ]', 'Previous or next tab'],
  ],
};

export function KeyHelp({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div className="key-help padded">
        {Object.entries(KEYS).map(([place, keys]) => (
          <section key={place}>
            <h3>{place}</h3>
            <dl className="facts">
              {keys.map(([names, action]) => (
                <Fragment key={names}>
                  <dt>
                    {names.split(' ').map((name) => (
                      <Fragment key={name}>
                        <kbd>{name}</kbd>{' '}
                      </Fragment>
                    ))}
                  </dt>
                  <dd>{action}</dd>
                </Fragment>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
