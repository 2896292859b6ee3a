services:
  included:
    image: app:${TAG}-${INNER}
    environment: [INNER]
    configs: [site, inline]
configs:
  site: {file: conf/site.conf}
  inline: {content: "tag=${TAG}"}
