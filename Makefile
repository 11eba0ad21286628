GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)

.PHONY: build test lint bench dist clean

build:
	go build -o bin/sim ./cmd/sim

test:
	go test ./...

lint: $(GOLANGCI_LINT)
	go vet ./...
	$(GOLANGCI_LINT) run ./...

# The linter stays out of go.mod, so that its dependencies are not the project's.
$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv bin/golangci-lint $@

# One package at a time, so that benchmarks do not disturb each other.
bench:
	go test -p 1 -run '^$$' -bench . -skip '^BenchmarkCompare$$' -benchmem -timeout 1h ./...
	go test -run '^$$' -bench '^BenchmarkCompare$$' -benchmem -benchtime 5s -cpu 1,2 ./scenarios

dist:
	.ci/dist

clean:
	rm -rf bin dist
