apiVersion: swarmkit/v1
kind: Workspace
metadata:
  id: support-desk
  name: Support desk
memory:
  enabled: false
governance:
  provider: mock
context_compression:
  backend: columnar
  min_bytes: 100
command_packs:
  - id: shop
    permission: readonly
    commands:
      - id: read-order
        effects: read
        argv: [cat, 'orders/{order}.json']
      - id: refund
        effects: write
        argv: [echo, 'refunded {order}']
