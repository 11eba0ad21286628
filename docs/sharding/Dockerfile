# Build from the root of the repository: docker build -f docs/sharding/Dockerfile .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /sim ./cmd/sim

# The Jobs need a shell, for the index and for the glob of `sim merge`.
FROM busybox:1.37
COPY --from=build /sim /usr/local/bin/sim
USER 65532:65532
ENTRYPOINT ["sim"]
