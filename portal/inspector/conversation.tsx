import { Brain, CornerDownRight, Paperclip, Wrench } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { textOf, type Content, type Message, type MessagePart } from '../../model/content.js';
import { plural } from '../../model/format.js';
import { Text } from '../text/text.js';
import { Section } from '../ui/facts.js';

/** Each call repeats the history. Only its end is new. */
const LAST_INPUTS = 4;
const MORE_AT_ONCE = 200;

function Part({ part }: { part: MessagePart }): ReactNode {
  switch (part.type) {
    case 'text':
      return <Text>{part.text}</Text>;
    case 'reasoning':
      return (
        <div className="reasoning">
          <span className="row tight label">
            <Brain /> Reasoning
          </span>
          <Text lines={4}>{part.text}</Text>
        </div>
      );
    case 'tool_call':
      return (
        <div className="well stack tight">
          <span className="row" data-kind="tool">
            <Wrench className="kind-icon" role="img" aria-label="calls" /> <strong className="clip">{part.name}</strong>
          </span>
          {part.arguments && <Text lines={8}>{part.arguments}</Text>}
        </div>
      );
    case 'tool_result':
      return (
        <div className="well stack tight">
          <span className="row faint">
            <CornerDownRight /> <span className="clip">{part.name ?? 'Result'}</span>
          </span>
          <Text lines={8}>{part.result}</Text>
        </div>
      );
    case 'media':
      return (
        <span className="row faint">
          <Paperclip /> <span className="clip">{part.description}</span>
        </span>
      );
  }
}

function Messages({ messages, from = 0 }: { messages: Message[]; from?: number }): ReactNode {
  return (
    <ol className="conversation">
      {messages.slice(from).map(({ role, parts }, index) => (
        <li key={from + index} data-role={role}>
          <span className="label clip">{role}</span>
          <div className="stack">
            {parts.map((part, position) => (
              <Part key={position} part={part} />
            ))}
          </div>
        </li>
      ))}
    </ol>
  );
}

const stated = (role: string, text?: string): Message[] => (text ? [{ role, parts: [{ type: 'text', text }] }] : []);

/** Results often name only the id of their call. */
function withToolNames(messages: Message[]): Message[] {
  const calls = messages.flatMap(({ parts }) => parts).filter((part) => part.type === 'tool_call');
  const names = new Map(calls.map(({ id, name }) => [id, name]));
  const named = (part: MessagePart): MessagePart =>
    part.type === 'tool_result' && part.id ? { ...part, name: part.name ?? names.get(part.id) } : part;
  return messages.map(({ role, parts }) => ({ role, parts: parts.map(named) }));
}

export function Conversation({ content }: { content: Content }): ReactNode {
  const [shown, setShown] = useState(LAST_INPUTS);
  const sent = content.inputMessages.filter((one) => one.role !== 'system' || !content.system?.includes(textOf(one)));
  const input = sent.length ? withToolNames(sent) : stated('user', content.goal);
  const output = content.outputMessages.length ? content.outputMessages : stated('assistant', content.answer);
  const earlier = input.length > shown + 1 ? input.length - shown : 0;
  const showEarlier = earlier > 0 && (
    <button type="button" className="link" onClick={() => setShown(shown + MORE_AT_ONCE)}>
      Show {plural(earlier, 'earlier message')}
    </button>
  );
  return (
    <>
      {input.length > 0 && (
        <Section title="Input" aside={showEarlier}>
          <Messages messages={input} from={earlier} />
        </Section>
      )}
      {output.length > 0 && (
        <Section title="Output">
          <Messages messages={output} />
        </Section>
      )}
    </>
  );
}
