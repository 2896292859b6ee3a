FROM node:22 AS base
EXPOSE 3000
FROM base AS release
FROM base AS debug
EXPOSE 9229
