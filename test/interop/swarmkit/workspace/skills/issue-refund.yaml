apiVersion: swarmkit/v1
kind: Skill
metadata:
  id: issue-refund
  name: Issue refund
  description: Refunds an order. The read-only pack refuses it.
category: capability
inputs:
  type: object
  properties:
    order: { type: string }
implementation: { type: command, pack: shop, command: refund }
provenance: { authored_by: derived_from_template, version: 1.0.0 }
