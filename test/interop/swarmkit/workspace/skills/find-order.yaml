apiVersion: swarmkit/v1
kind: Skill
metadata:
  id: find-order
  name: Find order
  description: Reads the lines of an order.
category: capability
inputs:
  type: object
  properties:
    order: { type: string }
implementation: { type: command, pack: shop, command: read-order }
provenance: { authored_by: derived_from_template, version: 1.0.0 }
