version: 1
org: demo
gvc: shop
