# CONTRIBUTING.md says what each target is for.
export CGO_ENABLED := 0
PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --match 'v*' --dirty 2>/dev/null || echo v0.0.0-g$$(git rev-parse --short HEAD 2>/dev/null))
LDFLAGS := -s -w -X secret-audit/internal/command.releaseVersion=$(VERSION)
WITH_TOOLS := sh hack/with-tools.sh
CONTROLLERS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/secret-audit/observe

.PHONY: build install test observe update lint bench dist bootstrap

build:
	go build -ldflags '$(LDFLAGS)' -o bin/kubectl-secret_audit ./cmd/secret-audit

install: build
	install -d '$(PREFIX)/bin'
	install bin/kubectl-secret_audit '$(PREFIX)/bin/'
	ln -sf kubectl-secret_audit '$(PREFIX)/bin/kubectl_complete-secret_audit'
	@echo 'Installed in $(PREFIX)/bin. With that on PATH, run: kubectl secret-audit'

test:
	$(WITH_TOOLS) go test -timeout 40m $(TESTFLAGS) ./...

observe:
	GOBIN='$(CONTROLLERS)' go install github.com/bitnami/sealed-secrets/cmd/controller@v0.39.0
	GOBIN='$(CONTROLLERS)' go install github.com/bitnami/sealed-secrets/cmd/kubeseal@v0.39.0
	PATH="$(CONTROLLERS):$$PATH" SECRET_AUDIT_OBSERVE=1 $(WITH_TOOLS) go test -count=1 $(TESTFLAGS) ./cmd/secret-audit -run 'TestObserve$$'

update:
	UPDATE=1 go test -count=1 ./reports # The examples embed its bundles.
	UPDATE=1 $(WITH_TOOLS) go test -count=1 -timeout 40m ./...

lint:
	sh hack/lint.sh

bench: build
	$(WITH_TOOLS) go run ./hack/bench bin/kubectl-secret_audit $(ONLY)

dist:
	go run ./hack/dist -version '$(VERSION)' -ldflags '$(LDFLAGS)' -url '$(URL)'

bootstrap:
	$(WITH_TOOLS) go run ./hack/dump-bootstrap $(OLDER) > internal/model/rbac/bootstrap.json.new
	mv internal/model/rbac/bootstrap.json.new internal/model/rbac/bootstrap.json
