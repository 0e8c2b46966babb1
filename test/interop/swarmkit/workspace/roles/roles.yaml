apiVersion: swarmkit/v1
kind: RoleRegistry
metadata: { id: roles, name: Roles }
roles:
  # With no authentication, `swarmkit serve` calls every caller `anonymous`.
  - { id: manager, members: [anonymous], scopes: ['notice:approve'] }
