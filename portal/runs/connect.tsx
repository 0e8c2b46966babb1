import { useState, type ReactNode } from 'react';
import { useSession } from '../api/session.js';
import { Text } from '../text/text.js';
import { CopyButton, Segments } from '../ui/controls.js';

interface Recipe {
  about: string;
  commands: string[];
}

function recipesFor(url: string, keyed: boolean): Record<string, Recipe> {
  const withKey = (line: string): string[] => (keyed ? [line] : []);
  return {
    OpenTelemetry: {
      about: 'Any runtime or SDK that exports OTLP. Set these where your agent runs, then run it.',
      commands: [
        `export OTEL_EXPORTER_OTLP_ENDPOINT=${url}`,
        'export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf',
        ...withKey('export OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20$INGEST_KEY"'),
      ],
    },
    SwarmKit: {
      about: 'Its spans carry no prompts or answers: import the workspace as well, to see them and to score drift.',
      commands: [
        'export SWARMKIT_OTEL_EXPORTER=otlp',
        `export SWARMKIT_OTEL_ENDPOINT=${url}/v1/traces`,
        ...withKey('export SWARMKIT_OTEL_API_KEY=$INGEST_KEY'),
      ],
    },
    Files: {
      about: 'Recorded traces, or a runtime’s own files.',
      commands: [...withKey('export SPANWAKE_KEY=$INGEST_KEY'), `spanwake import --url ${url} PATH`],
    },
    Demo: { about: 'To look around first, start the collector with sample runs.', commands: ['spanwake serve --demo'] },
  };
}

/** What the list of runs shows until the first one arrives. */
export function Connect(): ReactNode {
  const recipes = recipesFor(location.origin, useSession().key !== undefined);
  const [chosen, setChosen] = useState('OpenTelemetry');
  const commands = recipes[chosen].commands.join('\n');
  return (
    <div className="reading connect stack loose">
      <title>Spanwake</title>
      <div className="stack">
        <h1>Connect a runtime</h1>
        <p className="soft">No runs have arrived yet. The first one will appear here by itself.</p>
      </div>
      <div className="stack">
        <div>
          <Segments label="Source" choices={Object.keys(recipes)} value={chosen} onChange={setChosen} />
        </div>
        <div className="well row commands">
          <Text mono>{commands}</Text>
          <CopyButton text={commands} what="the commands" />
        </div>
        <p className="faint">{recipes[chosen].about}</p>
      </div>
    </div>
  );
}
