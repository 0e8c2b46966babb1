apiVersion: swarmkit/v1
kind: Funnel
metadata:
  id: sign-off
  name: Sign-off
  description: A manager approves each notice before it goes out.
approve:
  rules:
    - { scope: 'notice:approve', roles: [manager], quorum: any }
provenance: { authored_by: derived_from_template, version: 1.0.0 }
