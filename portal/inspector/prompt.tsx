import { useState, type ReactNode } from 'react';
import type { Content } from '../../model/content.js';
import { DiffText } from '../text/diff-text.js';
import { Text } from '../text/text.js';
import { Segments } from '../ui/controls.js';
import { Section } from '../ui/facts.js';
import { FirstOf } from '../ui/first-of.js';

const LINES = 5;

export function SystemPrompt({ content: { system, template } }: { content: Content }): ReactNode {
  const [view, setView] = useState('Changes');
  if (!system && !template) return null;
  const both = system && template;
  const choice = both && (
    <Segments label="System prompt" choices={['Changes', 'Resolved', 'Template']} value={view} onChange={setView} />
  );
  return (
    <Section title={system ? 'System prompt' : 'Prompt template'} aside={choice}>
      <div className="well">
        {both && view === 'Changes' ? (
          <DiffText before={template} after={system} lines={LINES} />
        ) : (
          <Text lines={LINES}>{view === 'Template' ? template : system || template}</Text>
        )}
      </div>
    </Section>
  );
}

/** Those that the model went on to call are highlighted. A click shows a tool's definition. */
export function ToolsOnOffer({ content: { tools, outputMessages } }: { content: Content }): ReactNode {
  const [opened, setOpened] = useState<number>();
  if (tools.length === 0) return null;
  const called = new Set(
    outputMessages.flatMap(({ parts }) => parts.map((part) => part.type === 'tool_call' && part.name)),
  );
  const tool = tools[opened ?? -1];
  return (
    <Section title="Tools on offer" aside={String(tools.length)}>
      <div className="row wrap tight">
        <FirstOf items={tools} count={16}>
          {({ name }, index) => (
            <button
              key={index}
              type="button"
              className="badge chip"
              data-tone={called.has(name) ? 'info' : 'plain'}
              title={called.has(name) ? 'Called in this reply' : undefined}
              aria-expanded={index === opened}
              onClick={() => setOpened(index === opened ? undefined : index)}
            >
              <span className="clip">{name}</span>
            </button>
          )}
        </FirstOf>
      </div>
      {tool && (
        <div className="well stack" key={opened}>
          <Text>{tool.description || 'No description was sent.'}</Text>
          {tool.parameters !== undefined && <Text lines={20}>{JSON.stringify(tool.parameters)}</Text>}
        </div>
      )}
    </Section>
  );
}
