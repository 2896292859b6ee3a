# The form that `cpln apply` reads. The two forms mix freely.
kind: workload
name: web
gvc: shop
spec:
  type: serverless
  identityLink: //identity/shop
  containers:
    - name: web
      image: nginx:1.27
      ports:
        - {number: 80, protocol: http}
      env:
        - {name: DB_HOST, value: db.shop.cpln.local}
        - {name: DB_PASSWORD, value: "cpln://secret/shop-db.password"}
  firewallConfig:
    external:
      inboundAllowCIDR: [0.0.0.0/0]
