kind: gvc
name: ${{ env.gvc }}
spec:
  staticPlacement:
    locationLinks:
      - //location/aws-us-east-2
  # For each container that sets inheritEnv. The pg gem reads the PG variables.
  env:
    - name: RAILS_ENV
      value: production
    - name: PGHOST
      value: postgres.${{ env.gvc }}.cpln.local
    - name: PGDATABASE
      value: shop
    - name: PGUSER
      value: cpln://secret/${{ env.gvc }}-database.username
    - name: PGPASSWORD
      value: cpln://secret/${{ env.gvc }}-database.password
---
kind: identity
name: app
