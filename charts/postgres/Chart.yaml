apiVersion: v2
name: postgres
description: One PostgreSQL server, with its data on a volume set
version: 0.1.0
appVersion: "18"
