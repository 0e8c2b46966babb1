# With several children, SwarmKit delegates through a task plan. Nothing ever calls on `escalations`.
apiVersion: swarmkit/v1
kind: Topology
metadata: { name: refunds, version: 1.2.0 }
intent_monitoring: { enabled: true, threshold: 0.85, on_drift: warn }
governance:
  decision_skills:
    - { id: promise-check, trigger: post_output, scope: coordinator }
agents:
  root:
    id: coordinator
    role: root
    model: { provider: llama-server, name: gpt-4o }
    prompt: { system: You are the coordinator of a refunds team. }
    children:
      - id: order-clerk
        role: worker
        model: { provider: llama-server, name: gpt-4o-mini }
        prompt: { system: You are the order clerk. }
        skills: [find-order, issue-refund]
        output_schema: null
      - id: policy-advisor
        role: worker
        model: { provider: llama-server, name: gpt-4o-mini }
        prompt: { system: You are the policy advisor. }
        output_schema: null
      - id: escalations
        role: worker
        model: { provider: llama-server, name: gpt-4o }
        prompt: { system: You are the escalations desk. }
