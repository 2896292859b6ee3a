# Change a value, and see what the chart renders.
image: nginx:1.27
replicas: 2
public: true
env:
  GREETING: hello
