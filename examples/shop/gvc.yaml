apiVersion: cpln.io/v1
kind: gvc
metadata:
  name: shop
org: demo
description: A web shop and its database
spec:
  staticPlacement:
    locationLinks:
      - //location/aws-eu-central-1
