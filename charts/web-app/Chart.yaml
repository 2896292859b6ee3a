apiVersion: v2
name: web-app
description: A web application with its secrets, the right to read them, and a domain
version: 0.1.0
