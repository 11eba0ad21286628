GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
APIDIFF := bin/apidiff-$(APIDIFF_VERSION)

.PHONY: build test race lint api examples bench dist clean

build:
	go build -o bin/sim ./cmd/sim

test:
	go test ./...

race:
	go test -race -timeout 1h ./...

lint: $(GOLANGCI_LINT)
	go vet ./...
	$(GOLANGCI_LINT) run ./...

api: $(APIDIFF)
	.ci/check-api $(APIDIFF)

examples: build
	bin/sim check scenarios/examples $(if $(UPDATE),--update)

# The tools stay out of go.mod, so that their dependencies are not the project's.
$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv bin/golangci-lint $@

$(APIDIFF):
	GOBIN=$(CURDIR)/bin go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
	mv bin/apidiff $@

# One package at a time, so that benchmarks do not disturb each other.
bench:
	go test -p 1 -run '^$$' -bench . -skip '^BenchmarkCompare$$' -benchmem -timeout 1h ./...
	go test -run '^$$' -bench '^BenchmarkCompare$$' -benchmem -benchtime 5s -cpu 1,2 ./scenarios

dist:
	.ci/dist

clean:
	rm -rf bin dist
