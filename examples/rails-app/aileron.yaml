# A Rails app with a worker and Postgres. Every environment reads the variable DATABASE_PASSWORD.
# The workflows in integrations/github/ ship it.
version: 1
name: shop

sources:
  - manifests/

vars:
  # A pipeline gives each new image with --var.
  image: "//image/shop:1"

deploy:
  # It runs in the new image. If it fails, no running workload changes.
  before:
    workload: web
    command: [bin/rails, "db:migrate"]

environments:
  staging:
    org: acme-dev
    gvc: shop-staging
  production:
    org: acme
    gvc: shop
    token: ${{ secrets.CPLN_PRODUCTION_TOKEN }}
    overlays: [production/]
  review-*:
    org: acme-dev
    gvc: shop-${{ env.name }}
    expires: 5d
