# The dependency's values go under its name.
redis:
  redis:
    replicas: 2
