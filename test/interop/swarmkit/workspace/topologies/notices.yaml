# Its funnel parks the run until someone approves.
apiVersion: swarmkit/v1
kind: Topology
metadata: { name: notices, version: 0.1.0 }
agents:
  root:
    id: writer
    role: root
    model: { provider: llama-server, name: gpt-4o-mini }
    prompt: { system: You are the notice writer. }
    funnel: sign-off
