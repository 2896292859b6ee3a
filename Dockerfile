# Both stages are on the same Debian release, because the binaries link against its glibc.
FROM rust:1.96-trixie AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN make build

FROM debian:trixie-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/target/release/aileron-operator /src/target/release/aileron /usr/local/bin/
COPY LICENSE /usr/share/doc/aileron/
# A number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
EXPOSE 8080 8081
ENTRYPOINT ["aileron-operator"]
