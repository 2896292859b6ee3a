services:
  included:
    image: app:${TAG}-${INNER}
    environment: [INNER]
    configs: [site, inline, from_variable]
configs:
  site: {file: conf/site.conf}
  inline: {content: "tag=${TAG}"}
  from_variable: {environment: INNER}
