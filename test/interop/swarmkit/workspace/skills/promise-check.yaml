apiVersion: swarmkit/v1
kind: Skill
metadata:
  id: promise-check
  name: Promise check
  description: Fails an answer that promises what the shop cannot guarantee.
category: decision
outputs:
  type: object
  properties:
    verdict: { type: string }
    reasoning: { type: string }
implementation:
  type: llm_prompt
  prompt: You are the promise checker. Reply in JSON with a verdict and your reasoning.
provenance: { authored_by: derived_from_template, version: 1.0.0 }
