# With one child, SwarmKit delegates through a `delegate_to_` tool.
apiVersion: swarmkit/v1
kind: Topology
metadata: { name: front-desk, version: 0.3.0 }
intent_monitoring: { enabled: true, threshold: 0.85, on_drift: warn }
agents:
  root:
    id: greeter
    role: root
    model: { provider: llama-server, name: gpt-4o-mini }
    prompt: { system: You are the greeter. }
    children:
      - id: librarian
        role: worker
        model: { provider: llama-server, name: gpt-4o-mini }
        prompt: { system: You are the librarian. }
        output_schema: null
